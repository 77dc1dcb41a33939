import { test } from "uvu";
import * as assert from "uvu/assert";
import { ConsoleRelay } from "../../src/live/relay.js";

const PROMPT = "  Enter a value: ";

test("a prompt printed by Terragrunt counts as unanswered, although it ends in a newline", () => {
  const relay = new ConsoleRelay(() => {});
  relay.line(`12:00:00.000 STDOUT tofu: ${PROMPT}`, true);
  assert.match(relay.prompt, PROMPT);
  relay.line("12:00:03.000 STDOUT tofu: a_b.c: Creating...", true);
  assert.is(relay.prompt, undefined);
});

test("a prompt is repeated after a finding interrupts it", () => {
  let text = "";
  const relay = new ConsoleRelay((piece) => (text += piece));
  relay.partial(PROMPT);
  relay.interject(() => (text += "finding\n"));
  assert.is(text, `${PROMPT}\n\nfinding\n${PROMPT}`);
});

test("the log levels that tflog-scan turned on are hidden in each of Terragrunt's formats", () => {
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
