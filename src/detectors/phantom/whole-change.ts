import { withoutKeys } from "../../model/address.js";
import type { PlannedChange } from "../../model/change.js";
import type { PlanReview, Trigger } from "../../model/review.js";
import { is } from "../../model/value.js";
import { lineEvidence } from "../evidence.js";
import { idQuoting } from "../message-id.js";
import type { RuleFinding } from "../rule.js";
import { describeTest } from "./describe.js";

const MOST_NAMED_TRIGGERS = 5;

/** Whether the configuration, or another change in the plan, accounts for an update of unknown values. */
export function isExplained({ kind }: Trigger): boolean {
  return kind !== "attribute" && kind !== "nothing";
}

/** A clause on what set off an update of unknown values. */
export function triggerText({ kind, names }: Trigger): string {
  const listed = names.slice(0, MOST_NAMED_TRIGGERS).join(", ");
  switch (kind) {
    case "reference":
      return `it refers to ${listed}, whose new value is known only after the apply`;
    case "function":
      return `the expression of ${listed} is known only after the apply, for example because it calls timestamp() or uuid()`;
    case "attribute":
      return `for this resource type, the provider logged a difference in ${listed}`;
    case "other-change":
      return "its values are known only after the apply, probably because of another change in the plan";
    case "nothing":
      return "no other change in this plan explains it";
  }
}

function findingForUnknowns(trigger: Trigger, isVerification = false): Omit<RuleFinding, "evidence"> {
  return {
    severity: isVerification ? "warning" : "info",
    cause: isVerification ? "unknown" : undefined,
    doubtful: !isVerification || undefined,
    messageId: `only-unknowns ${trigger.kind}`,
    message: `the update changes only values that are known after apply, and ${triggerText(trigger)}`,
    advice:
      trigger.kind === "attribute"
        ? "The plugin framework marks every computed attribute as unknown once it sees any difference. Set the named attribute to the value that is in the state, or report the difference to the provider."
        : 'Unless the configuration calls a function such as timestamp(), the provider saw a difference that the plan does not show. Scan a TF_LOG=DEBUG log of the plan: many providers log the attribute there, as "Detected value change".',
  };
}

/**
 * Findings about a change as a whole: another resource removed the object, nothing explains an update of unknown
 * values, or a plan that had to be empty has no edit to blame.
 */
export function findingsForWholeChange(
  { removedBy, edits, trigger, isVerification, vanished, applied }: PlanReview,
  { address, at, test, action }: PlannedChange,
): RuleFinding[] {
  const evidence = [lineEvidence("plan", at, `the plan's action is ${action}`)];
  if (removedBy) {
    const message = `the resource is created again, because ${removedBy.address} removed it. Both resources manage the same object, and overwrite each other`;
    const advice = `Every apply really changes the object. Manage it in one place: remove ${address}, or the matching setting in the other resource.`;
    return [
      {
        severity: "error",
        cause: "contested",
        messageId: idQuoting("removed-by", withoutKeys(removedBy.address)),
        message,
        advice,
        evidence: [...evidence, lineEvidence("apply", removedBy.at, removedBy.address)],
      },
    ];
  }
  if (edits.some(({ planned }) => !is(planned, "unknown"))) return [];
  if (!test && trigger)
    return applied || isExplained(trigger) ? [] : [{ ...findingForUnknowns(trigger, isVerification), evidence }];
  if (!test && isVerification && action !== "Read" && !edits.length) {
    const message = vanished
      ? "the plan right after the apply creates the resource again, because the refresh did not find the object"
      : `the plan right after the apply changes the resource again (${action})`;
    const advice = vanished
      ? "Check in the API whether the object exists. If it does, the provider reads it wrongly, or too early."
      : "";
    return [{ severity: "warning", cause: "unknown", messageId: `planned-again ${action}`, message, advice, evidence }];
  }
  if (!test) return [];
  const advice = "Run the test with TF_LOG=DEBUG, and scan that output: it shows what the API returned.";
  return [
    {
      severity: "error",
      cause: "unknown",
      messageId: "test-failed",
      message: "the plan after the apply is not empty",
      advice,
      details: [describeTest(test)],
      evidence,
    },
  ];
}
