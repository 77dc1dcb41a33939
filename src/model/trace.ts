import type { Problem } from "./diagnostic.js";
import type { Exchange } from "./exchange.js";
import type { Path } from "./path.js";
import type { Position } from "./position.js";
import { UNLOGGED, type Value } from "./value.js";

/** How a field's value is turned into its attribute's. */
export type Conversion = { inverted: true } | { factor: number };

/** Why a field was taken for an attribute. Each is a row of `FIELD_SIGNALS`, and `FIELD_REASONS` has its wording. */
export type FieldReason =
  | "taken"
  | "other-object"
  | "alias"
  | "same-name"
  | "like-name"
  | "part-name"
  | "block-name"
  | "earlier-field"
  | "earlier-value"
  | "known-value"
  | "other-unit"
  | "rare-elements"
  | "pending";

/** An attribute as one request or response shows it, converted to the planned value's type and unit. */
export interface FieldValue {
  readonly value: Value;
  /**
   * The field is certainly the attribute's. For an absent value: the object that lacks it is certainly the right one.
   */
  readonly isCertain: boolean;
  /** Why `matchAttributes` chose the field. */
  readonly reasons: readonly FieldReason[];
  readonly exchange?: Exchange;
  /** The field's path in the body, `?name` in the query, or a header's name. */
  readonly field?: string;
  /** The field's path without envelopes or indexes, so that it is equal for the same field in two bodies. */
  readonly place?: string;
  readonly conversion?: Conversion;
  /** Why the value is absent or unlogged, if there is a particular reason. The mask is the request's update mask. */
  readonly whyAbsent?: "outside-mask" | "only-in-mask" | "no-write" | "unreadable";
  /** For a list: the planned elements that it lacks. */
  readonly missing?: readonly Value[];
  /** For a list: the elements that it still has although the plan removed them. */
  readonly extra?: readonly Value[];
}

export const NOT_SEEN: FieldValue = { value: UNLOGGED, isCertain: false, reasons: [] };

/**
 * How a field's value compares with the plan. `old`: the value that was to be replaced. `unseen`: the log does not show
 * it.
 */
export type ComparisonResult = "planned" | "old" | "other" | "left-out" | "unseen";

/** A plain value, a list of plain values, one element of such a list, or a list of blocks as a whole. */
export type Shape = "value" | "list" | "element" | "blocks";

/** One attribute of an applied change, as Terraform knows it. */
export interface AttributeChange {
  readonly path: Path;
  readonly shape: Shape;
  readonly prior: Value;
  readonly planned: Value;
  readonly stored: Value;
  /** The plan sets or removes the value, and does not merely carry it over. */
  readonly isSetByPlan: boolean;
}

/** One attribute at all four points: planned, sent, returned and stored. `causeOf` finds the step at fault from this alone. */
export interface AttributeTrace extends AttributeChange {
  readonly plannedAt?: Position;
  /** In the last read before the write. */
  readonly before: FieldValue;
  readonly sent: FieldValue;
  readonly returned: FieldValue;
  readonly storedAt?: Position;
  /** Terraform's warning or error about the attribute, or the result of comparing the new state with the plan. */
  readonly problem?: Problem;
  /** The run failed on `problem`. */
  readonly isFatal: boolean;
  /** The provider read the object again after writing it. */
  readonly wasReadBack: boolean;
  /** If this change did not send the attribute: another resource's write that did. */
  readonly peerWrite?: Exchange;
  /** A write names the elements to add or remove. Some APIs are sent only those, and not the whole list or map. */
  readonly isNamedInWrite: boolean;
}

/** The result of following an apply's values. */
export interface ApplyTraces {
  /** The attributes that Terraform warned of, and those that no response confirmed. */
  readonly traces: readonly AttributeTrace[];
  /** The attributes set by the plan that a response confirmed. */
  readonly confirmed: readonly Path[];
  /**
   * Without a plan: written fields that came back different. Their `path` is the field's, and `planned` is what was
   * sent.
   */
  readonly unplanned: readonly AttributeTrace[];
  /** Without a plan: how many values the writes sent, and how many of them a response showed unchanged. */
  readonly written: { readonly sent: number; readonly returned: number };
  /** With a plan: fields that the update erased and the plan does not mention. `prior` is what was read before. */
  readonly erased: readonly AttributeTrace[];
  /** A response showed some value of the resource as planned, be it one that the plan only carries over. */
  readonly wasObjectSeen: boolean;
  /** Traces every attribute, the healthy ones too. It costs many times as much. */
  traceAll(): AttributeTrace[];
  /** For a change that failed or is still waiting: its planned values, as far as the requests show them. */
  traceUnfinished(): AttributeTrace[];
}

export const NO_TRACES: ApplyTraces = {
  traces: [],
  confirmed: [],
  unplanned: [],
  written: { sent: 0, returned: 0 },
  erased: [],
  wasObjectSeen: false,
  traceAll: () => [],
  traceUnfinished: () => [],
};
