import type { Diagnostic, Inconsistency, Panic } from "../model/diagnostic.js";
import type { Finding, Point, Wording } from "../model/finding.js";
import type { Apply, Operation, ResourcePlan, RunMessage } from "../model/operation.js";
import type { PlanReview } from "../model/review.js";
import type { ApplyTraces } from "../model/trace.js";
import type { ErrorKind } from "./errors.js";

/** A finding as a rule returns it. The rule's name, the unit and the provider are added later. */
export type RuleFinding = Omit<Finding, "rule" | "unit" | "provider"> & Wording;

/** A harmless difference. Most are only counted, so the finding is built on demand. */
export interface HarmlessDifference {
  attribute: string;
  messageId: string;
  describe(): RuleFinding;
}

export type RuleResult = RuleFinding | HarmlessDifference;

export type Errors = readonly [Diagnostic, ...Diagnostic[]];

/** What a rule can subscribe to. Each check is a pure function, and is called only if there is something to check. */
interface Checks {
  /** A closed create, update or delete, with its traces. */
  apply?(apply: Apply, traces: ApplyTraces): RuleResult[];
  /** An operation's errors of one kind. No two rules have the same kind. `found` has this rule's results so far. */
  error?: {
    kind: ErrorKind;
    check(errors: Errors, operation: Operation, found: readonly RuleResult[], traces: ApplyTraces): RuleFinding[];
  };
  /** Each consistency warning that Terraform logged. It is called after `error`. */
  warning?(warning: Inconsistency, operation: Operation, found: readonly RuleResult[]): RuleFinding[];
  panic?(panic: Panic, message: RunMessage): RuleFinding[];
  /** Any operation that has exchanges. */
  requests?(operation: Operation): RuleFinding[];
  /** An operation that was in flight when the run was interrupted or the log ended. */
  unfinished?(operation: Operation, traces: ApplyTraces): RuleFinding[];
  /** A planned change, as soon as it is read, and again with its review, when the new findings replace the first. */
  plan?(plan: ResourcePlan): RuleFinding[];
  /** A planned change with its edits traced, once its run has ended. */
  planReview?(review: PlanReview, plan: ResourcePlan): RuleFinding[];
}

/** A rule's name is also that of its source file and of its page in `docs/rules`. */
export interface Rule extends Checks {
  name: string;
  /** One sentence on what it finds. */
  summary: string;
  /** What a bug report gives as the expected behaviour. */
  expected?: string;
  /** The points that its findings always have a row for, even if the log does not show them. */
  points?: readonly Point[];
  /** Its findings are about a change that comes back in every plan. */
  recurs?: boolean;
  /** Terraform raises an error for each problem of this stage, and together they are one finding. */
  stage?: Inconsistency["stage"];
  /** One resource may have several of its findings, which differ only in the error that they quote. */
  isKnownByMessage?: boolean;
  /** All of its findings are `info`, so a configured severity applies to those too. */
  onlyInforms?: boolean;
}
