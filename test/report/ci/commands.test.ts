import { test } from "uvu";
import * as assert from "uvu/assert";
import { jsonLine } from "../../../src/report/json.js";
import { styleOf } from "../../../src/report/layout.js";
import { printable } from "../../../src/report/printable.js";
import { renderText } from "../../../src/report/text.js";
import { dumped, joined, mismatchLog, obeyedIn } from "../../support/redact.js";
import { cli, scanText } from "../../support/scan.js";

const COMMANDS = "::error::a ##[error]b ##vso[task.complete]c ::add-mask::d ::Warning file=e::f ##teamcity[g]";

test("the text report contains no active CI command at any width", async () => {
  const unbroken = "x::error::y::stop-commands::z".repeat(8);
  const report = await scanText(
    `${mismatchLog("size", COMMANDS, "small")}Error: ${COMMANDS} ${unbroken} ${COMMANDS}\n`,
  );
  assert.is(obeyedIn(`  ${COMMANDS}`).length, 1);
  for (let width = 40; width < 110; width++) {
    const output = joined(renderText(report, styleOf(width, false)));
    assert.match(output, "task.complete");
    assert.equal(obeyedIn(output), []);
  }
});

test("the output of http and stats contains no active CI command", () => {
  const input =
    mismatchLog("size", "large", "small").replaceAll("demo_thing.one", 'demo_thing.one["##[error]a"]') +
    dumped("POST /##vso[a]", `${COMMANDS}\n  ::error::b`);
  const line = input.split("\n").findLastIndex((text) => text.includes("Request Details")) + 1;
  for (const args of [["http"], ["http", "--line", String(line)], ["stats"]]) {
    const { stdout } = cli([...args, "--quiet"], { input });
    assert.match(stdout, "#\\x23");
    assert.equal(obeyedIn(stdout), []);
  }
});

test("JSON output contains no active CI command, and parses to the same value", () => {
  const line = jsonLine({ text: COMMANDS });
  assert.equal([obeyedIn(line), JSON.parse(line).text], [[], COMMANDS]);
});

test("text that only looks like a command stays as it is", () => {
  for (const line of [
    "::/0",
    "::1",
    "the type AWS::IAM::Group is unknown",
    "urn:pulumi:dev::shop::a:b:C::errors",
    "## Title [a]",
  ])
    assert.is(printable(line), line);
});

test.run();
