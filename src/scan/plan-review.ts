// Reviews each run's plan once the run has ended, and counts what its changes turned out to be.

import { Plans } from "../correlate/plans.js";
import { type Origin, originsOf } from "../detectors/phantom/origin.js";
import { isExplained, triggerText } from "../detectors/phantom/whole-change.js";
import { isUrn } from "../model/address.js";
import type { OtherResource, PlannedChange } from "../model/change.js";
import type { Aliases } from "../model/config.js";
import { CHANGE_KINDS, type ChangeKind, type Coverage, type ExplainedChange, type Note } from "../model/coverage.js";
import { LIMITS } from "../model/limits.js";
import type { Operation, ResourcePlan } from "../model/operation.js";
import { formatPath } from "../model/path.js";
import type { PlanReview } from "../model/review.js";
import type { RunSummary } from "../model/run.js";
import type { History } from "../trace/history.js";
import { type ReviewContext, Reviewer } from "../trace/plan/reviewer.js";

/** Whether the CLI logs a warning when a refresh changes a value. Terraform stopped doing so in 1.11. */
function logsDrift(tool: Coverage["tool"]): boolean {
  const [major = 0, minor = 0] = tool?.version?.split(".").map(Number) ?? [];
  return (
    tool?.version !== undefined && (tool.name === "OpenTofu" || (major === 0 ? minor >= 14 : major === 1 && minor < 11))
  );
}

function explained(origin: Origin): Pick<ExplainedChange, "kind" | "reason" | "presumed"> {
  if (origin.kind === "phantom") return { kind: "phantom", reason: origin.cause };
  if (origin.kind === "presumed-edit")
    return { kind: "edit", reason: `probably your edit: ${origin.why}`, presumed: true };
  return { kind: origin.kind === "spelling" ? "unknown" : origin.kind, reason: origin.why };
}

function linesOf({ unit, change }: ResourcePlan, review: PlanReview): ExplainedChange[] {
  const { address, action, test } = change;
  const origins = originsOf(review, change);
  const own = origins.filter(([, { kind }]) => kind !== "follows");
  const lines = (own.length ? own : origins).map(([{ path }, origin]) => ({
    address,
    unit,
    attribute: formatPath(path),
    ...explained(origin),
  }));
  if (review.removedBy || (test && !own.length))
    return [{ address, unit, kind: "phantom", reason: test ? "unknown" : "contested" }];
  const { trigger, isVerification } = review;
  if (trigger) {
    const kind = isExplained(trigger) ? "follows" : isVerification ? "phantom" : "unknown";
    return [{ address, unit, kind, reason: triggerText(trigger) }];
  }
  if (lines.length) return lines;
  if (isVerification) return [{ address, unit, kind: "phantom", reason: "unknown" }];
  if (review.vanished) return [{ address, unit, kind: "drift", reason: "the refresh did not find the object" }];
  if (action === "Update") return [{ address, unit, kind: "unknown", reason: "the plan shows no value that changes" }];
  const reasons = {
    Create: "the resource is new",
    Delete: "the resource will be destroyed",
    Replace: "the resource is tainted, or its replacement was requested",
    Read: "",
  };
  return [{ address, unit, kind: "edit", reason: reasons[action] }];
}

function worstOf(lines: readonly ExplainedChange[]): ChangeKind {
  return CHANGE_KINDS.find((kind) => lines.some((line) => line.kind === kind)) ?? "unknown";
}

function isPresumed(lines: readonly ExplainedChange[]): boolean {
  return worstOf(lines) === "edit" && lines.some(({ presumed }) => presumed);
}

export class PlanReviews {
  /** The resources of the given plan. */
  otherResources: readonly OtherResource[] = [];
  /** The number of actions that the given plan invokes. */
  givenActions = 0;
  /** The runs from here on are the plan of `run --verify`, one for each unit. */
  isVerifying = false;
  private readonly reviewers = new Map<string | undefined, Reviewer>();
  private readonly given = new Map<string, ResourcePlan>();
  /** For each unit whose last run only planned: the lines of each change, and the number of actions. */
  private readonly latest = new Map<string | undefined, { changes: ExplainedChange[][]; actions: number }>();
  /** The number of actions in the plan that each unit's current run has printed. */
  private readonly printedActions = new Map<string | undefined, number>();
  /** For each unit's current run: by resource type, the attributes in which a provider logged a difference. */
  private readonly detectedChanges = new Map<string | undefined, Map<string, Set<string>>>();
  /** By unit, the addresses of unexplained changes in any plan, until a later run deals with that resource. */
  private readonly unexplained = new Map<string | undefined, Set<string>>();
  private sawRun = false;

  /** `submit` is called with each planned change and its review. */
  constructor(
    private readonly aliases: Aliases,
    private readonly historyOf: (unit: string | undefined) => History,
    private readonly submit: (plan: ResourcePlan, review: PlanReview) => void,
    private readonly note: (note: Note) => void,
  ) {}

  add(plan: ResourcePlan): void {
    if (isUrn(plan.address)) return;
    this.revisited(plan);
    if (plan.run > 0) this.reviewerOf(plan.unit).add(plan);
    else this.given.set(plan.address, plan);
  }

  /** Forgets a resource's unexplained change, because a later run has planned, refreshed or changed the resource. */
  revisited({ unit, address = "" }: Pick<Operation, "unit" | "address">): void {
    this.unexplained.get(unit)?.delete(address);
  }

  get unexplainedCount(): number {
    return [...this.unexplained.values()].reduce((sum, { size }) => sum + size, 0);
  }

  planAgain(unit: string | undefined): void {
    this.reviewerOf(unit).planAgain();
    this.printedActions.delete(unit);
  }

  valueChange(unit: string | undefined, resourceType: string, attribute: string): void {
    const byType = this.detectedChanges.get(unit) ?? new Map<string, Set<string>>();
    const attributes = byType.get(resourceType) ?? new Set<string>();
    if (attributes.size < LIMITS.notes) attributes.add(attribute);
    this.detectedChanges.set(unit, byType.set(resourceType, attributes));
  }

  plannedActions(unit: string | undefined, count: number): void {
    this.printedActions.set(unit, count);
  }

  /** `printedPlan` is true if the run printed a plan, even an empty one. */
  endRun(
    { unit, changed, planMismatch, times }: Pick<RunSummary, "unit" | "changed" | "planMismatch"> & Partial<RunSummary>,
    tool: Coverage["tool"],
    printedPlan: boolean,
  ): void {
    this.sawRun = true;
    const reviewer = this.reviewerOf(unit);
    const given = planMismatch ? [] : [...this.given.values()];
    // Under `run` the plan's JSON arrives after the printed plan, so the two can be joined only here.
    const joined = new Plans(new Map(given.map(({ change }): [string, PlannedChange] => [change.address, change])));
    const printed = [...reviewer.plans.values()].map((plan) => ({ ...plan, change: joined.add(plan.change) }));
    const plans = printed.length || printedPlan || changed || unit ? printed : given;
    const context: ReviewContext = {
      aliases: this.aliases,
      otherResources: joined.mismatch || planMismatch ? [] : this.otherResources,
      logsDrift: logsDrift(tool),
      showsPlan: printedPlan,
      isVerification: this.isVerifying && !changed,
      references: times?.references ?? new Map(),
      detectedChanges: this.detectedChanges.get(unit) ?? new Map(),
    };
    this.detectedChanges.delete(unit);
    const reviews = reviewer.review(plans, changed > 0, context);
    for (const [plan, review] of reviews) {
      this.submit(plan, review);
      const { trigger } = review;
      if (trigger?.names.length && isExplained(trigger))
        this.note({ code: "follows", message: `${plan.address} is updated only because ${triggerText(trigger)}.` });
    }
    const actions = plans === given && !planMismatch ? this.givenActions : (this.printedActions.get(unit) ?? 0);
    this.printedActions.delete(unit);
    if (changed) this.latest.delete(unit);
    else if (plans.length || printedPlan || actions) {
      const changes = reviews.map(([plan, review]) => linesOf(plan, review));
      this.latest.set(unit, { changes, actions });
      const open = this.unexplained.get(unit) ?? new Set<string>();
      for (const lines of changes)
        if (lines[0] && (worstOf(lines) === "unknown" || isPresumed(lines))) open.add(lines[0].address);
      this.unexplained.set(unit, open);
    }
  }

  /** Called at the end of the input. A plan's JSON without a log counts as a run of its own. */
  finish(hasGivenPlan: boolean): void {
    if (this.sawRun || !hasGivenPlan) return;
    this.endRun({ changed: 0 }, undefined, false);
    if (!this.latest.size) this.latest.set(undefined, { changes: [], actions: 0 });
  }

  /** Counts each change by its worst attribute. Returns nothing if the inputs do not end with a plan. */
  summary(listsChanges: boolean): Coverage["plan"] {
    if (!this.latest.size) return undefined;
    const plans = [...this.latest.values()];
    const changes = plans.flatMap((plan) => plan.changes);
    const actions = plans.reduce((sum, plan) => sum + plan.actions, 0) || undefined;
    const counts = Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, 0])) as Record<ChangeKind, number>;
    for (const lines of changes) counts[worstOf(lines)]++;
    return {
      changes: changes.length,
      ...counts,
      presumed: changes.filter(isPresumed).length || undefined,
      actions,
      explained: listsChanges ? changes.flat() : undefined,
    };
  }

  private reviewerOf(unit: string | undefined): Reviewer {
    const reviewer = this.reviewers.get(unit) ?? new Reviewer(this.historyOf(unit), this.note);
    this.reviewers.set(unit, reviewer);
    return reviewer;
  }
}
