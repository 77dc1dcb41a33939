import { test } from "uvu";
import { failed, testFindings } from "../support/failures.js";
import { ADDRESS, boxed, Log, planJson } from "../support/logs.js";

const PROVIDER = 'provider "example.test/acme/acme"';
const EXPANDING = `When expanding the plan for ${ADDRESS} to include new values learned so far during apply, ${PROVIDER}`;
const FINAL_PLAN = "Provider produced inconsistent final plan";
const REPLACED =
  boxed(FINAL_PLAN, `${EXPANDING} changed the planned action from Update to DeleteThenCreate.`) +
  boxed(FINAL_PLAN, `${EXPANDING} produced an invalid new value for .id: was known, but now unknown.`);

testFindings([
  [
    "a changed action and its consequences are one inconsistent plan, with no trigger guessed",
    REPLACED,
    [
      {
        rule: "inconsistent-plan",
        from_action: "Update",
        to_action: "DeleteThenCreate",
        triggers: undefined,
        details: ["Because of the new action, these attributes became unknown: id."],
      },
    ],
  ],
  [
    "with a plan, what was unknown in it is the trigger",
    REPLACED,
    [{ triggers: ["peers"] }],
    { planJson: planJson({ before: { peers: [], note: "a" }, after: { note: "b" }, after_unknown: { peers: true } }) },
  ],
  [
    "a log file has the two actions in the line before the error",
    failed(
      new Log()
        .begin()
        .entry(
          "TRACE",
          "checkPlannedChange: Verifying that actual change (action DeleteThenCreate) matches planned change (action Update)",
        ),
      FINAL_PLAN,
    ).end().text,
    [{ rule: "inconsistent-plan", from_action: "Update", to_action: "DeleteThenCreate" }],
  ],
  [
    "Terraform 0.11's mismatch is an inconsistent plan",
    `Error: Error applying plan:\n\n* ${ADDRESS}: diffs didn't match during apply. This is a bug.\n`,
    [{ rule: "inconsistent-plan", address: ADDRESS }],
  ],
  [
    "a change that became no change is named by the entry before the error",
    failed(
      new Log().entry(
        "DEBUG",
        `After incorporating new values learned so far during apply, ${ADDRESS} change has become NoOp`,
      ),
      FINAL_PLAN,
    ).text,
    [{ rule: "inconsistent-plan", from_action: undefined, to_action: "NoOp" }],
  ],
  [
    "another resource's entry names nothing",
    failed(
      new Log().entry(
        "DEBUG",
        "After incorporating new values learned so far during apply, acme_gadget.b change has become NoOp",
      ),
      FINAL_PLAN,
    ).text,
    [{ rule: "inconsistent-plan", to_action: undefined }],
  ],
]);

test.run();
