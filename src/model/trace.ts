import type { Problem } from "./diagnostic.js";
import type { Exchange } from "./exchange.js";
import type { Path } from "./path.js";
import type { Position } from "./position.js";
import type { PlanReview } from "./review.js";
import { UNLOGGED, type Value } from "./value.js";

/** How a field's value becomes its attribute's. */
export type Conversion = { inverted: true } | { factor: number };

/** An attribute as one request or response shows it, in the planned value's type and unit. */
export interface FieldValue {
  value: Value;
  /** The field is beyond doubt the attribute's. For an absent value: so is the object that lacks it. */
  isCertain: boolean;
  /** Why the field was taken for the attribute. */
  signals: readonly string[];
  exchange?: Exchange;
  /** The field's path in the body, `?name` in the query, or a header's name. */
  field?: string;
  /** The field's name and the objects around it, apart from envelopes: equal for the same field in two bodies. */
  place?: string;
  conversion?: Conversion;
  /** Why the value is absent or unlogged.  */
  whyAbsent?: "outside-mask" | "only-in-mask" | "no-write" | "unreadable";
  /** Of a list: the planned elements that it lacks, and those that it holds although the plan removed them. */
  missing?: Value[];
  extra?: Value[];
}

/** The signal of a field whose name is the attribute's, in whatever style. */
export const SAME_NAME = "it has the same name";

export const NOT_SEEN: FieldValue = { value: UNLOGGED, isCertain: false, signals: [] };

/** A plain value, a list of plain values, one element of such a list, or a list of blocks as a whole. */
export type Shape = "value" | "list" | "element" | "blocks";

/** One attribute's way from the plan to the state. */
export interface AttributeTrace {
  path: Path;
  shape: Shape;
  /** The change sets or removes this value, and does not merely carry it over. */
  isSetByPlan: boolean;
  prior: Value;
  planned: Value;
  plannedAt?: Position;
  /** The last read before the write. */
  before: FieldValue;
  sent: FieldValue;
  returned: FieldValue;
  stored: Value;
  storedAt?: Position;
  /** What Terraform said of the attribute, or what comparing the new state with the plan shows. */
  problem?: Problem;
  /** The run failed on the problem. */
  isFatal: boolean;
  /** The provider read the object again after writing it. */
  wasReadBack: boolean;
  /** Where the change did not send it: another resource's write that carries the attribute. */
  peerWrite?: Exchange;
  /** A write names what was to be added or removed. Some APIs are sent only that, and not the whole list or map. */
  isNamedInWrite: boolean;
}

/** What following a change's values showed. */
export interface Followed {
  /** The values that Terraform complained of, and those that no response confirmed. */
  traces: AttributeTrace[];
  /** The paths of the asked values that a response confirmed. */
  confirmed: Path[];
  /** Without a plan: the fields of writes that came back otherwise. Their `path` is the field's, and `planned` was sent. */
  fields: AttributeTrace[];
  /** Of a planned change, once its run has ended. */
  review?: PlanReview;
  /** Follows every value, the healthy ones too. It costs many times as much. */
  every(): AttributeTrace[];
}

export const NOTHING_FOLLOWED: Followed = { traces: [], confirmed: [], fields: [], every: () => [] };
