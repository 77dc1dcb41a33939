// Calls each rule with what it subscribes to.

import type { Finding, WordedFinding } from "../model/finding.js";
import { WORDING } from "../model/finding.js";
import type { Operation, ResourcePlan } from "../model/operation.js";
import type { PlanReview } from "../model/review.js";
import type { ApplyTraces } from "../model/trace.js";
import { errorsByKind } from "./errors.js";
import { RULES } from "./index.js";
import type { Rule, RuleFinding, RuleResult } from "./rule.js";

/** A harmless finding whose message and evidence have not been built. */
interface DeferredFinding extends Pick<Finding, "rule" | "address" | "attribute"> {
  messageId: string;
  build(): Finding;
}

export type Detection = Finding | DeferredFinding;

function findingOf(
  rule: Rule,
  result: RuleFinding,
  { address, unit, provider }: Operation | ResourcePlan,
): WordedFinding {
  const { messageId, groupMessage, showsCounts, addsNothing, ...own } = result;
  const wording = { messageId, groupMessage, showsCounts, addsNothing };
  return Object.assign({ rule: rule.name, severity: own.severity, address }, own, {
    unit,
    provider,
    [WORDING]: wording,
  });
}

function collect(
  source: Operation | ResourcePlan,
  rules: readonly Rule[],
  resultsOf: (rule: Rule) => RuleResult[],
): Detection[] {
  const detections: Detection[] = [];
  for (const rule of rules) {
    for (const result of resultsOf(rule)) {
      if ("describe" in result) {
        const { attribute, messageId } = result;
        const build = (): Finding => findingOf(rule, result.describe(), source);
        detections.push({ rule: rule.name, address: source.address, attribute, messageId, build });
      } else detections.push(findingOf(rule, result, source));
    }
  }
  return detections;
}

/** Nearly all operations end well, and only these rules have anything to check in those. */
const RULES_FOR_SUCCESS = RULES.filter(({ apply, warning, requests }) => apply || warning || requests);
const RULES_FOR_PLANS = RULES.filter(({ plan, planReview }) => plan || planReview);

export function detectInOperation(operation: Operation, traces: ApplyTraces): Detection[] {
  const { warnings, exchanges, wait, interruptedAt } = operation;
  const panic = operation.kind === "message" ? operation.panic : undefined;
  const errors = operation.errors.length ? errorsByKind(operation) : undefined;
  return collect(operation, errors || panic || wait || interruptedAt ? RULES : RULES_FOR_SUCCESS, (rule) => {
    let found: RuleResult[] = operation.kind === "apply" && rule.apply ? rule.apply(operation, traces) : [];
    const ownErrors = errors && rule.error && errors.get(rule.error.kind);
    if (ownErrors && rule.error) found = found.concat(rule.error.check(ownErrors, operation, found, traces));
    for (const warning of warnings) if (rule.warning) found = found.concat(rule.warning(warning, operation, found));
    if (panic && operation.kind === "message" && rule.panic) found = found.concat(rule.panic(panic, operation));
    if (exchanges.length && rule.requests) found = found.concat(rule.requests(operation));
    if ((wait || interruptedAt) && rule.unfinished) found = found.concat(rule.unfinished(operation, traces));
    return found;
  });
}

/** A plan is checked when it is read, and again with its `review` when its run has ended. */
export function detectInPlan(plan: ResourcePlan, review?: PlanReview): Detection[] {
  return collect(plan, RULES_FOR_PLANS, (rule) => [
    ...(rule.plan?.(plan) ?? []),
    ...((review && rule.planReview?.(review, plan)) ?? []),
  ]);
}
