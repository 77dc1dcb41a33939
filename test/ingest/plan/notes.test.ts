import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";

const NO_CHANGES = "No changes. Your infrastructure matches the configuration.";
const warning = (summary) => [
  `Warning: ${summary}`,
  "",
  '  on main.tf line 5, in check "disk":',
  "   5:     condition     = var.size > 10",
  "    ├────────────────",
  "    │ var.size is 1",
  "",
  "The disk is",
  "nearly full.",
];
const inBox = (lines) => ["╷", ...lines.map((line) => `│ ${line}`), "╵"];
const record = (summary) =>
  JSON.stringify({
    "@message": `Warning: ${summary}`,
    "@module": "terraform.ui",
    type: "diagnostic",
    diagnostic: {
      severity: "warning",
      summary,
      detail: "The disk is nearly full.",
      snippet: { context: 'check "disk"' },
    },
  });
const FAILED = "Check block assertion failed";
const UNKNOWN = "Check block assertion known after apply";
const NOTE = "A condition of check.disk failed: The disk is nearly full.";

for (const [name, lines, notes] of [
  ["a failed check", warning(FAILED), [NOTE]],
  ["a failed check in a box, printed twice", [...inBox(warning(FAILED)), ...inBox(warning(FAILED))], [NOTE]],
  ["a failed check under -json", [record(FAILED)], [NOTE]],
  ["a failed check under -compact-warnings", ["Warnings:", "", `- ${FAILED}`], ["A check block failed."]],
  ["a check that waits for the apply", [...warning(UNKNOWN), record(UNKNOWN)], []],
])
  test(`${name} gives ${notes.length ? "a note" : "no note"}`, async () => {
    const { findings, coverage } = await scanText([NO_CHANGES, ...lines, ""].join("\n"));
    assert.equal([findings, coverage.notes.map(({ message }) => message)], [[], notes]);
    assert.is(coverage.verdict, notes.length ? "inconclusive" : "clean");
  });

test("a deferred change on the console is noted, and is not a planned change", async () => {
  const { coverage } = await scanText(
    [
      `  # ${ADDRESS}[*] was deferred`,
      "  # (because the number of resource instances is unknown)",
      '  + resource "acme_widget" "main" {',
      "      + size = 1",
      "    }",
      "No current changes. This plan requires another plan to be applied first.",
    ].join("\n"),
  );
  assert.equal([coverage.notes.map(({ code }) => code), coverage.plan.changes], [["deferred"], 0]);
});

test("a failed plan printed on the console gives exactly one error", async () => {
  const heading = "Terraform planned the following actions, but then encountered a problem";
  for (const [lines, message] of [
    [[], heading],
    [["Error: Invalid index"], "Invalid index"],
  ]) {
    const { findings } = await scanText([`${heading}:`, "", ...lines].join("\n"));
    assert.equal(
      findings.map((finding) => finding.message),
      [message],
    );
  }
});

test.run();
