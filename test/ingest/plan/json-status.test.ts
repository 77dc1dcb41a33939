import { test } from "uvu";
import * as assert from "uvu/assert";
import { styleOf } from "../../../src/report/layout.js";
import { summaryLines } from "../../../src/report/summary.js";
import { testFindings } from "../../support/failures.js";
import { ADDRESS, boxed } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";

const plan = (members) => JSON.stringify({ format_version: "1.2", resource_changes: [], ...members });
const check = (kind, name, status, message = "Too small.") => ({
  address: { kind, to_display: name },
  status,
  instances: [{ address: { to_display: name }, status, problems: status === "fail" ? [{ message }] : undefined }],
});

testFindings([
  ["a plan that failed is an error", plan({ errored: true }), [{ rule: "run-failed", message: /^Planning failed/ }]],
  ["a plan that did not fail gives no finding", plan({ errored: false, variables: { errored: { value: true } } }), []],
  [
    "a failed precondition names its resource, and is never classified as an API error",
    plan({
      errored: true,
      checks: [check("resource", ADDRESS, "fail", "StatusCode: 403, AccessDenied"), check("check", "check.a", "fail")],
    }),
    [{ rule: "run-failed", address: ADDRESS, details: ["StatusCode: 403, AccessDenied"], advice: /cannot be applied/ }],
  ],
  [
    "the plan's failed condition is reported when the log says only that planning failed",
    "Terraform planned the following actions, but then encountered a problem:\n",
    [{ address: ADDRESS }],
    { planJson: plan({ errored: true, checks: [check("resource", ADDRESS, "fail")] }) },
  ],
  [
    "the log's own error is not repeated from the plan",
    boxed("Unsupported argument", "Not expected here."),
    [{ message: "Unsupported argument" }],
    { planJson: plan({ errored: true }) },
  ],
]);

for (const [name, members, lines] of [
  [
    "a failed check",
    { checks: [check("check", "check.disk", "fail")] },
    [
      "Nothing found, but a check block failed · no planned change",
      "part1.log:1: A condition of check.disk failed: Too small.",
    ],
  ],
  [
    "checks that pass or wait for the apply",
    { checks: [check("check", "check.a", "pass"), check("check", "check.b", "unknown")] },
    ["No problems found · no planned change"],
  ],
  [
    "a deferred change",
    { complete: false, deferred_changes: [{ resource_change: { address: ADDRESS } }] },
    [
      "Nothing found, but a part of the plan is deferred · no planned change",
      `part1.log:1: ${ADDRESS} is deferred to a later plan, so it was not checked.`,
    ],
  ],
  ["a plan made with -target", { complete: false }, ["No problems found · no planned change"]],
  [
    "actions",
    { action_invocations: [{ address: "action.a.b" }, { address: "action.a.c" }] },
    ["No problems found · no planned change · the plan invokes 2 actions"],
  ],
])
  test(`summarises a JSON plan with ${name}`, async () =>
    assert.equal(summaryLines(await scanText(plan(members)), styleOf(200, false)), lines));

test("a secret in a check's message is hidden", async () => {
  const report = await scanText(plan({ checks: [check("check", "check.a", "fail", "got password=hunter2-Zq8x")] }));
  assert.match(report.coverage.notes[0].message, "got password=");
  assert.not.match(JSON.stringify(report), "hunter2");
});

test.run();
