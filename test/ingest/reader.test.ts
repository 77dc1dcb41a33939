import { test } from "uvu";
import * as assert from "uvu/assert";
import { LogReader } from "../../src/ingest/reader.js";
import { SecretFinder } from "../../src/ingest/secrets/finder.js";
import { Log } from "../support/logs.js";

function reading() {
  const [events, secrets] = [[], []];
  const reader = new LogReader((event) => events.push(event), new SecretFinder((secret) => secrets.push(secret)));
  reader.begin("test.log");
  return { reader, events, secrets };
}

test("events are buffered until deliver, idle or end, but their secrets are reported at once", () => {
  for (const ask of ["deliver", "idle", "end"]) {
    const { reader, events, secrets } = reading();
    for (const line of new Log().request("PUT", "/a", { password: "open-sesame-41" }).lines) reader.read(line);
    assert.equal([events, secrets], [[], ["open-sesame-41"]]);
    reader[ask]();
    assert.is(events.at(-1).request.path, "/a");
  }
});

test("buffered events are delivered in order once the event or text limit is reached", () => {
  const many = reading();
  for (let index = 0; index < 1000; index++) many.reader.read(`acme_widget.all[${index}]: Creating...`);
  assert.ok(many.events.length > 500);
  assert.ok(many.events.every(({ at }, index) => at.line === index + 1));

  const much = reading();
  much.reader.read("acme_widget.one: Creating...");
  much.reader.read("x".repeat(2e6));
  assert.is(much.events.length, 1);
});

test.run();
