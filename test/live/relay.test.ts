import { test } from "uvu";
import * as assert from "uvu/assert";
import { ConsoleRelay } from "../../src/live/relay.js";

const PROMPT = "  Enter a value: ";

test("Terragrunt's copy of the prompt is a question though its line has ended", () => {
  const relay = new ConsoleRelay(() => {});
  relay.line(`12:00:00.000 STDOUT tofu: ${PROMPT}`, true);
  assert.match(relay.prompt, PROMPT);
  relay.line("12:00:03.000 STDOUT tofu: a_b.c: Creating...", true);
  assert.is(relay.prompt, undefined);
});

test("a question is asked again after a finding has broken into it", () => {
  let text = "";
  const relay = new ConsoleRelay((piece) => (text += piece));
  relay.partial(PROMPT);
  relay.aside(() => (text += "finding\n"));
  assert.is(text, `${PROMPT}\n\nfinding\n${PROMPT}`);
});

test("the levels that were turned on for us are hidden in each of Terragrunt's formats", () => {
  for (const record of [
    (level) => `12:00:00.000 ${level.toUpperCase()} said at ${level}`,
    (level) => `time=2026-01-01T12:00:00Z level=${level} msg=said at ${level}`,
    (level) => `{"time":"2026-01-01T12:00:00Z", "level":"${level}", "msg":"said at ${level}"}`,
  ]) {
    let text = "";
    const relay = new ConsoleRelay((piece) => (text += piece));
    relay.hiddenLevels = ["INFO", "DEBUG"];
    for (const line of [record("debug"), "  => its second line", record("info"), record("warn")])
      relay.line(line, true);
    relay.flush();
    assert.is(text, `${record("warn")}\n`);
  }
});

test.run();
