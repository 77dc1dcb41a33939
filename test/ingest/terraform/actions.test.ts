import { test } from "uvu";
import * as assert from "uvu/assert";
import { failed } from "../../support/failures.js";
import { boxed, Log } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";

const PLAN = [
  "Terraform will perform the following actions:",
  "Plan: 0 to add, 0 to change, 0 to destroy. Actions: 1 to invoke.",
];
const FAILED = "Action failed: action.acme_purge.all (triggered by CLI) - Purge refused";
const DONE = "Apply complete! Resources: 0 added, 0 changed, 0 destroyed. Actions: 1 invoked.";
const MESSAGE = "action.acme_purge.all failed: Purge refused";
const RECORD = JSON.stringify({
  "@message": "Action errored",
  "@module": "terraform.ui",
  type: "action_errored",
  hook: { action: { addr: "action.acme_purge.all" }, error: "Purge refused" },
});

for (const [name, lines, verdict, messages, notes] of [
  ["succeeds", ["Action complete: action.acme_purge.all (triggered by CLI)", DONE], "clean", [], []],
  ["fails, seen on standard output alone", [FAILED], "findings", [MESSAGE], []],
  ["fails under -json", [RECORD], "findings", [MESSAGE], []],
  [
    "fails, with Terraform's error",
    [FAILED, boxed("Error when invoking action", "Purge refused")],
    "findings",
    ["Error when invoking action"],
    [],
  ],
  ["fails in a run that goes on", [FAILED, DONE], "inconclusive", [], [MESSAGE]],
])
  test(`reports the verdict, findings and notes for an action that ${name}`, async () => {
    const { findings, coverage } = await scanText([...PLAN, ...lines].join("\n"));
    const messagesOf = (items) => items.map(({ message }) => message);
    assert.equal([coverage.verdict, messagesOf(findings), messagesOf(coverage.notes)], [verdict, messages, notes]);
  });

test("a plan's actions are counted, and not those of an earlier plan", async () => {
  assert.is((await scanText(PLAN.join("\n"))).coverage.plan.actions, 1);
  assert.is((await scanText([...PLAN, "No changes."].join("\n"))).coverage.plan.actions, undefined);
});

test("core's two entries for one action's error are one finding", async () => {
  const log = failed(new Log().begin(), "Error when invoking action", "action.acme_purge.all (instance)");
  failed(log, "Error when invoking action", "action.acme_purge.all triggered by acme_widget.main (apply - after)");
  assert.is((await scanText(log.end().text)).findings.length, 1);
});

test("the log's and the console's error of an action are one finding, on the resource that triggers it", async () => {
  const log = failed(new Log().begin(), "Error when invoking action", "action.acme_purge.all (instance)");
  failed(log, "Error when invoking action", "action.acme_purge.all triggered by acme_widget.main[0] (apply - after)");
  const error = boxed(
    "Error when invoking action",
    '  on main.tf line 2, in resource "acme_widget" "main":',
    "",
    "No.",
  );
  const { findings } = await scanText(`${log.text}\n${FAILED}\n${error}`);
  assert.equal(
    findings.map(({ address }) => address),
    ["acme_widget.main[0]"],
  );
});

test("a module named action is not treated as an action", async () => {
  const address = "module.action.acme_widget.main";
  const { findings } = await scanText(failed(new Log().begin(), "no such zone", address).text);
  assert.equal(
    findings.map((finding) => [finding.address, finding.details]),
    [[address, undefined]],
  );
});

test.run();
