import type { OtherResource, PlannedChange } from "./change.js";
import type { Problem } from "./diagnostic.js";
import type { Path } from "./path.js";
import type { Position } from "./position.js";
import type { ComparisonResult, FieldValue } from "./trace.js";
import type { Value } from "./value.js";

/** One attribute in which a plan differs from the state. */
export interface Edit {
  readonly path: Path;
  /** The plan's "before", which is the state after the refresh. */
  readonly stored: Value;
  readonly planned: Value;
  /** For a list: the elements that the plan adds, and those that it removes. */
  readonly added: readonly Value[];
  readonly removed: readonly Value[];
  /** Only white space changes, and the console does not show it. */
  readonly onlyWhitespace: boolean;
  readonly forcesReplacement: boolean;
}

/** A field's value, compared with an edit. `old` means that it equals the edit's stored value. */
export interface ComparedValue extends FieldValue {
  readonly comparison: ComparisonResult;
}

/** What the refresh did to the attribute in the state. */
export interface RefreshEffect {
  readonly changed: boolean;
  /** Before the refresh, the state had exactly the planned value. */
  readonly fromPlanned: boolean;
  readonly at?: Position;
  readonly problem?: Problem;
}

/** What an apply of the same resource showed of the attribute. */
export interface PreviousApply {
  readonly change: PlannedChange | undefined;
  /** It is the apply of this same plan, and not an earlier one. */
  readonly isOwn: boolean;
  /** Its plan had this same edit. */
  readonly madeEdit: boolean;
  /** It was meant to set the value that the state has now. */
  readonly plannedStored: boolean;
  readonly sent: ComparedValue;
  readonly returned: ComparedValue;
  /** Terraform warned that the planned value had turned into the stored one. */
  readonly warning?: Problem;
  readonly at: Position;
}

/** An edit with everything that the inputs show about where it comes from. `originsOf` decides from this. */
export interface EditTrace extends Edit {
  readonly at: Position;
  /** In the response to the refresh. */
  readonly returned: ComparedValue;
  /** Missing if the inputs do not show what the refresh changed. */
  readonly refresh?: RefreshEffect;
  readonly previousApply?: PreviousApply;
  /** Another resource that refers to the same object and has the value that this edit removes. */
  readonly otherOwner?: OtherResource & { sharesId: boolean };
}

/**
 * Why an update has only values that are known after apply. `names` are the references, the attribute that calls a
 * function such as `timestamp()`, or the attributes in which the provider logged a difference.
 */
export interface Trigger {
  readonly kind: "reference" | "function" | "attribute" | "other-change" | "nothing";
  readonly names: readonly string[];
}

/** The result of following a planned change's values, once its run has ended. */
export interface PlanReview {
  readonly edits: readonly EditTrace[];
  /** The run went on to apply the change. */
  readonly applied: boolean;
  /** `run --verify` made the plan, right after an apply and with its inputs, so no change in it is the user's edit. */
  readonly isVerification?: boolean;
  /** How many instances share the resource's block, if the inputs show it. */
  readonly instances?: number;
  /** Set for an update that changes no known value. */
  readonly trigger?: Trigger;
  /** The state had the object, and the refresh did not find it. */
  readonly vanished: boolean;
  /** For an object that vanished: the resource whose last apply removed it. */
  readonly removedBy?: OtherResource;
}
