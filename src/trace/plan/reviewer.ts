import { partsOf, withoutKeys } from "../../model/address.js";
import { type OtherResource, otherResourceOf, type PlannedChange } from "../../model/change.js";
import type { Aliases } from "../../model/config.js";
import { limitNote, type Note } from "../../model/coverage.js";
import { LIMITS } from "../../model/limits.js";
import type { ResourcePlan } from "../../model/operation.js";
import { valueAt } from "../../model/path.js";
import type { Edit, EditTrace, PlanReview } from "../../model/review.js";
import { hasValue, identical, is } from "../../model/value.js";
import type { History, PastOperation } from "../history.js";
import { plannedLine } from "../planned-line.js";
import { EditFinder } from "./edit-finder.js";
import { editsOf } from "./edits.js";
import { OwnerIndex } from "./other-owners.js";
import { compareWithApply, refreshEffectOn } from "./states.js";
import { type Surroundings, triggerOf } from "./triggers.js";

/** What a review needs to know from outside the unit's history. */
export interface ReviewContext extends Omit<Surroundings, "changing"> {
  isVerification: boolean;
  aliases: Aliases;
  /** The resources of a given plan. */
  otherResources: readonly OtherResource[];
  /** This version of the CLI warns of what a refresh changes. */
  logsDrift: boolean;
  /** The run printed its whole plan, even if that was empty. */
  showsPlan: boolean;
}

/** Collects one unit's planned changes, and traces their edits when the run ends. */
export class Reviewer {
  readonly plans = new Map<string, ResourcePlan>();
  /** Resources that the plan lists with their values but does not change. */
  private readonly unchanged = new Map<string, PlannedChange>();

  private ownerIndex: OwnerIndex | undefined;

  constructor(
    private readonly history: History,
    private readonly note: (note: Note) => void,
  ) {}

  add(plan: ResourcePlan): void {
    const { address, change, run } = plan;
    this.history.run = run;
    if (this.history.forgotten.delete(address))
      this.note(limitNote("the earlier apply of a planned resource", LIMITS.earlierChanges, change.at));
    if (change.action === "Read") this.unchanged.set(address, change);
    else this.plans.set(address, plan);
  }

  /**
   * Console output may hold several plans in one run. If the plan before this one left a resource out, its last apply
   * had settled it.
   */
  planAgain(): void {
    for (const address of this.history.applies.keys())
      if (!this.plans.has(address)) this.history.applies.delete(address);
  }

  /** Ends a run. If the run applied its plan, only changes with a warning or an earlier apply are reviewed. */
  review(plans: readonly ResourcePlan[], applied: boolean, context: ReviewContext): [ResourcePlan, PlanReview][] {
    const isSuspect = ({ address, change }: ResourcePlan): boolean =>
      change.action !== "Create" &&
      (this.history.displaced.has(address) ||
        this.history.drift.has(address) ||
        !!this.history.applies.get(address)?.problems.length);
    const isReprinted = plans.length > 1 && plans.every((plan) => this.repeatsUntimed(plan));
    const changing = new Set([...plans.map(({ address }) => address), ...this.unchanged.keys()].map(withoutKeys));
    const instances = new Map<string, number>();
    for (const block of [...this.history.refreshes.keys()].map(withoutKeys))
      instances.set(block, (instances.get(block) ?? 0) + 1);
    const reviews = (applied ? plans.filter(isSuspect) : plans).map((plan): [ResourcePlan, PlanReview] => {
      const { change } = plan;
      const review = this.reviewOf(plan, applied, isReprinted, context);
      const hasOnlyUnknowns =
        !applied &&
        change.action === "Update" &&
        review.edits.length > 0 &&
        review.edits.every(({ planned }) => is(planned, "unknown"));
      return [
        plan,
        {
          ...review,
          isVerification: context.isVerification,
          instances: change.configuration?.instances ?? instances.get(withoutKeys(plan.address)),
          trigger: hasOnlyUnknowns ? triggerOf(change, review.edits, { ...context, changing }) : undefined,
        },
      ];
    });
    if (context.showsPlan && !applied) this.forgetSettled(plans);

    this.plans.clear();
    this.unchanged.clear();

    this.ownerIndex = undefined;

    return reviews;
  }

  /** If a plan refreshed a resource and does not change it, its last apply settled it and is forgotten. */
  private forgetSettled(plans: readonly ResourcePlan[]): void {
    const changed = new Set(plans.map(({ address }) => address));
    for (const address of this.history.refreshes.keys())
      if (!changed.has(address)) this.history.applies.delete(address);
  }

  /**
   * Whether this may be an applied plan that CI printed again. It has the same prior state, and no timestamp shows a
   * new refresh.
   */
  private repeatsUntimed({ address, change }: ResourcePlan): boolean {
    const earlier = this.history.applies.get(address)?.change;
    return (
      this.history.refreshes.get(address)?.at.time === undefined && !!earlier && identical(earlier.prior, change.prior)
    );
  }

  /**
   * The apply before this plan. It must really be earlier: the same lines may be in the inputs twice, or the files out
   * of order.
   */
  private applyBefore({ address, change }: ResourcePlan, applied: boolean): PastOperation | undefined {
    const latest = this.history.applies.get(address);
    const earlier = applied ? this.history.displaced.get(address) : latest;
    const now = this.history.refreshes.get(address)?.at.time ?? (applied ? latest?.at.time : undefined);
    const { file, line } = earlier?.change?.at ?? {};
    if (!earlier || (file === change.at.file && line === change.at.line) || earlier.run === this.history.run)
      return undefined;
    // The same address with another id, as in another workspace, is another object.
    const { id = earlier.id } = this.history.refreshes.get(address) ?? {};
    if (earlier.id !== undefined && id !== earlier.id) return undefined;
    const isLater = now === undefined || earlier.at.time === undefined ? !applied : now > earlier.at.time;
    return isLater ? earlier : undefined;
  }

  private reviewOf(plan: ResourcePlan, applied: boolean, isReprinted: boolean, context: ReviewContext): PlanReview {
    const { address, change } = plan;
    const refresh = this.history.refreshes.get(address);
    const vanished =
      change.action === "Create" &&
      (refresh?.id !== undefined || (change.saved !== undefined && change.saved !== null));
    const earlier = isReprinted ? undefined : this.applyBefore(plan, applied);
    const apply = earlier ?? (applied ? this.history.applies.get(address) : undefined);
    const drift = this.history.drift.get(address) ?? (context.logsDrift && refresh ? [] : undefined);
    const isSuspect = (edit: Edit): boolean =>
      !applied ||
      earlier !== undefined ||
      !!compareWithApply(edit, undefined, apply?.problems ?? []).warning ||
      !!refreshEffectOn(edit, change, drift)?.changed;
    const edits = change.action === "Update" || change.action === "Replace" ? editsOf(change).filter(isSuspect) : [];
    if (!edits.length)
      return { edits: [], applied, vanished, removedBy: vanished ? this.removerOf(change) : undefined };
    const stateId = valueAt(change.prior, ["id"]);
    const id = refresh?.id ?? (typeof stateId === "string" ? stateId : undefined);
    const finder = new EditFinder({ address, objectId: id, change, warnings: [], errors: [] }, edits, context.aliases);
    const inRefresh = finder.in(refresh?.exchanges ?? []);
    const inApply = finder.in(apply?.exchanges ?? []);
    const reviewed = edits.map((edit): EditTrace => {
      const previousApply = apply && {
        change: apply.change,
        isOwn: !earlier,
        at: apply.at,
        ...compareWithApply(edit, apply.change, apply.problems),
        ...inApply(edit),
      };
      const at = plannedLine(change, edit.path) ?? change.at;
      const otherOwner = this.otherOwnerOf(edit, change, id, context);
      return {
        ...edit,
        at,
        returned: inRefresh(edit).returned,
        refresh: refreshEffectOn(edit, change, drift),
        previousApply,
        otherOwner,
      };
    });
    return { edits: reviewed, applied, vanished };
  }

  private otherResources({ otherResources }: ReviewContext): OwnerIndex {
    if (this.ownerIndex) return this.ownerIndex;
    const known = new Map<string, OtherResource>();
    for (const [address, { id, at }] of this.history.refreshes) {
      const state =
        (this.unchanged.get(address) ?? (this.plans.get(address) ?? this.history.applies.get(address))?.change)
          ?.planned ?? null;
      known.set(address, { ...otherResourceOf(address, state, at), id });
    }
    for (const resource of otherResources) known.set(resource.address, resource);
    for (const [address, { change }] of this.plans) if (change.action === "Delete") known.delete(address);
    this.ownerIndex = new OwnerIndex([...known.values()]);
    return this.ownerIndex;
  }

  private otherOwnerOf(
    edit: Edit,
    change: PlannedChange,
    id: string | undefined,
    context: ReviewContext,
  ): EditTrace["otherOwner"] {
    if (!hasValue(edit.stored)) return undefined;
    const otherOwner = this.otherResources(context).otherOwnerOf(edit, change, id);
    if (!otherOwner || partsOf(otherOwner.address).type !== partsOf(change.address).type) return otherOwner;
    return this.refreshResponseOf(otherOwner.address) === this.refreshResponseOf(change.address)
      ? otherOwner
      : undefined;
  }

  /**
   * The response to a resource's refresh. Two regions may use the same id, but equal responses describe the same
   * object.
   */
  private refreshResponseOf(address: string): string | undefined {
    return this.history.refreshes
      .get(address)
      ?.exchanges[0]?.response?.body.text.replace(/"?<?request_?id\W+[\w-]+/gi, "");
  }

  /** For a resource that is to be created again: the other resource whose last apply removed it. */
  private removerOf({ address, planned, at }: PlannedChange): OtherResource | undefined {
    const self = new OwnerIndex([otherResourceOf(address, planned, at)]);
    for (const [other, { change, id, at: appliedAt }] of this.history.applies) {
      const removes =
        change?.action === "Update" && editsOf(change).some((edit) => self.otherOwnerOf(edit, change, id));
      if (removes) return { address: other, id, state: null, at: appliedAt };
    }
    return undefined;
  }
}
