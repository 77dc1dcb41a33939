import { test } from "uvu";
import * as assert from "uvu/assert";
import { consoleClassifier } from "../../../src/live/classifier.js";
import { changeLog } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";
import { throughTerragrunt } from "./wrapped.js";

const KEY = "made-up-key-5c1d77e0";
const SECRET_ENTRY = `2026-01-01T00:00:00.000Z [DEBUG] provider.terraform-provider-acme: X-Api-Key: ${KEY}`;
const TIME = "2026-01-01UTC00:00:00Z";

/** A line of Terraform's standard error as a level and a message. */
function parsed(line) {
  const [, level, message] = /^\d{4}\S+ \[(\w+)\] +(.*)/.exec(line) ?? [];
  return level ? [level.toLowerCase(), `TF_LOG: ${message}`] : ["stderr", line];
}

const jsonRecord = (unit, text) =>
  `{"time":"${TIME}", "level":"stderr", "working-dir":"${unit}", "tf-path":"tofu", "msg":${JSON.stringify(text)}}`;
const eachParsed = (format) => (text, unit) => text.split("\n").map((line) => format(...parsed(line), unit));

/** Each format returns the lines that Terragrunt would log for a unit's output. */
const FORMATS = {
  pretty: (text, unit) => text.split("\n").map((line) => throughTerragrunt(line, unit)),
  "key-value": eachParsed(
    (level, message, unit) => `time=${TIME} level=${level} prefix=${unit} tf-path=tofu msg=${message}`,
  ),
  "json, cut anywhere": (text, unit) => `${text}\n`.match(/.{1,200}/gs).map((piece) => jsonRecord(unit, piece)),
  custom: eachParsed((level, message, unit) => `${TIME} | ${level} | [${unit}] ${message}`),
  "custom with a padded level": eachParsed(
    (level, message, unit) => `(${unit}) ${level.toUpperCase().padEnd(7)}${message}`,
  ),
};
const START = "2026-01-01T00:00:00.000Z [INFO]  OpenTofu version: 1.9.1";

function consoleOf(lines) {
  const classify = consoleClassifier();
  return lines.flatMap((line) => classify(line) ?? []).join("\n");
}

for (const [name, format] of Object.entries(FORMATS)) {
  test(`${name}: units are kept apart, although their lines interleave and their addresses are the same`, async () => {
    const problems = [".size: was cty.NumberIntVal(9), but now cty.NumberIntVal(5)"];
    const [one, other] = [
      [5, "app1"],
      [9, "app2"],
    ].map(([size, unit]) =>
      format(`${START}\n${changeLog({ sent: { size }, returned: { size: 5 }, problems })}`, unit),
    );
    const { findings } = await scanText(one.flatMap((line, index) => [line, other[index]]).join("\n"));
    assert.equal(
      findings.map(({ cause }) => cause),
      ["sent-wrong", "api-changed"],
    );
    assert.match(findings[1].unit, "app2");
  });

  test(`${name}: the console gets Terraform's error, and nothing of the log around it`, () => {
    const shown = consoleOf(
      format([START, SECRET_ENTRY, "╷", "│ Error: no such zone", "╵", SECRET_ENTRY].join("\n"), "app"),
    );
    assert.match(shown, "│ Error: no such zone");
    assert.not.match(shown, KEY);
  });
}

test("the log that Terragrunt quotes in its own messages is left out, and the rest is shown", () => {
  const failed = `error occurred:\n\n* Failed to execute "tofu apply"\n  ${SECRET_ENTRY}\n  | ${KEY}\n\n* hook failed`;
  const retry = `Attempting error recovery for error: ${SECRET_ENTRY.replace(/[[\]]/g, "")}`;
  for (const own of [
    (level, message) => `00:00:01.000 ${level.toUpperCase()}  ${message}`,
    (level, message) => `time=${TIME} level=${level} msg=${message}`,
    (level, message) => `{"time":"${TIME}", "level":"${level}", "msg":${JSON.stringify(message)}}`,
  ]) {
    const shown = consoleOf([throughTerragrunt(START), own("debug", retry), ...own("error", failed).split("\n")]);
    assert.match(shown, /Attempting error recovery.*\* Failed to execute/s);
    assert.not.match(shown, KEY);
  }
});

test("the second piece of a split entry is not shown", () => {
  const pieces = ["2026-01-01T00:00:00.000Z [DEBUG] a token: ", KEY, "Error: no such zone"];
  assert.is(consoleOf(pieces.map((piece) => throughTerragrunt(piece))), throughTerragrunt(pieces[2]));
});

test("a JSON record that is cut off is not shown", () => {
  assert.is(consoleOf([jsonRecord("app", SECRET_ENTRY).slice(0, -2)]), "");
});

test("a workflow that prints its TF_LOG setting is not mistaken for a custom log format", () => {
  const lines = ["env:", "  TF_LOG: DEBUG", "  Enter a value: "];
  assert.is(consoleOf(lines), lines.join("\n"));
});

test.run();
