import { test } from "uvu";
import * as assert from "uvu/assert";
import { dumped, logged, pretty, redactText } from "../support/redact.js";

const planOf = (attribute) => `  # demo_thing.one will be created
  + resource "demo_thing" "one" {
      + name = "thing-one"
      + ${attribute} = (sensitive value)
    }

  # demo_thing.two will be created
  + resource "demo_thing" "two" {
      + name = "thing-two"
      + ${attribute} = "plain-1"
    }

demo_thing.one: Creating...
`;

async function redacted(log) {
  const notices = [];
  return { text: await redactText(log, { onNotice: (message) => notices.push(message) }), notices };
}

test("hides a sensitive value in an unrecognised format, and warns that it may have missed some", async () => {
  const formats = [
    (blob) => `sending ${JSON.stringify({ Name: "thing-one", Blob: blob })}`,
    (blob) => `sending ${pretty({ thing: { blob, name: "thing-one" } })}`,
    (blob) => `sending name=thing-one&blob=${blob}`,
    (blob) => `sending &{Name:thing-one Blob:${blob} Size:3}`,
  ];
  for (const format of formats) {
    const { text, notices } = await redacted(planOf("blob") + logged(format("made-up-1")));
    assert.is(text, planOf("blob") + logged(format("REDACTED-1")));
    assert.is(notices.length, 1);
    assert.match(notices[0], /marks values of demo_thing.one as sensitive.*could not be parsed/);
  }
});

test("a request with an unparsable body is still searched, and still gives the warning", async () => {
  const log = (blob) => planOf("blob") + dumped("POST /things/thing-one", `&{Name:thing-one Blob:${blob}}`);
  const { text, notices } = await redacted(log("made-up-1"));
  assert.equal([text, notices.length], [log("REDACTED-1"), 1]);
});

test("a sensitive attribute named `value` does not hide a tag's value", async () => {
  const log = (Value) =>
    planOf("value") + logged(pretty({ Name: "thing-one", Tags: [{ Key: "env", Value: "plain-2" }], Value }));
  assert.is((await redacted(log("made-up-1"))).text, log("REDACTED-1"));
});

test("gives no warning if the request was parsed or the log has no traffic", async () => {
  const request = dumped("POST /things", '{"name":"thing-one","blob":"made-up-1"}');
  for (const rest of [request, 'Error: creating "thing-one": denied\n'])
    assert.equal((await redacted(planOf("blob") + rest)).notices, []);
});

test.run();
