import type { OtherResource, PlannedChange } from "./change.js";
import type { Problem } from "./diagnostic.js";
import type { Path } from "./path.js";
import type { Position } from "./position.js";
import type { FieldValue } from "./trace.js";
import type { Value } from "./value.js";

/** One attribute in which a plan differs from the state. */
export interface Edit {
  path: Path;
  /** The plan's "before", which is the state after the refresh. */
  stored: Value;
  planned: Value;
  /** Of a list: the elements that come and go. */
  added: Value[];
  removed: Value[];
  /** Only white space changes, and the console does not show it. */
  onlyWhitespace: boolean;
  forcesReplacement: boolean;
}

/** What a message held, next to an edit. */
export interface ComparedValue extends FieldValue {
  comparison: "planned" | "stored" | "other" | "nothing" | "unseen";
}

/** What the refresh did to the attribute in the state. */
export interface RefreshEffect {
  changed: boolean;
  /** The state had the planned value to the letter until then. */
  fromPlanned: boolean;
  at?: Position;
  problem?: Problem;
}

/** What an apply of the same resource showed of the attribute. */
export interface PreviousApply {
  change: PlannedChange | undefined;
  /** It is the apply of this very plan, and not an earlier one. */
  isOwn: boolean;
  /** It made this very edit. */
  madeEdit: boolean;
  /** It was to set the value that the state has now. */
  plannedStored: boolean;
  sent: ComparedValue;
  returned: ComparedValue;
  /** Terraform warned that the planned value had become the stored one. */
  warning?: Problem;
  at: Position;
}

/** An edit, with all that the inputs show of where it comes from. */
export interface EditTrace extends Edit {
  at: Position;
  /** In the refresh's response. */
  returned: ComparedValue;
  /** Nothing if the inputs do not show it. */
  refresh?: RefreshEffect;
  previousApply?: PreviousApply;
  /** Another resource that points at the same object and has the value that this edit takes away. */
  otherOwner?: OtherResource & { sharesId: boolean };
}

/** A planned change, once its run has ended. */
export interface PlanReview {
  edits: EditTrace[];
  /** The run went on to apply it. */
  applied: boolean;
  /** The state had the object, and the refresh did not find it. */
  vanished: boolean;
  /** For an object that vanished: the resource whose last apply took it away. */
  removedBy?: OtherResource;
}
