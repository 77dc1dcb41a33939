import type { Problem } from "./diagnostic.js";
import type { Exchange } from "./exchange.js";
import type { Path } from "./path.js";
import type { Position } from "./position.js";
import type { Value } from "./value.js";

/** How well a wire field's name and place fit an attribute. */
export const Fit = { none: 0, loose: 1, near: 2, exact: 3 } as const;
export type Fit = (typeof Fit)[keyof typeof Fit];

/** An attribute as one request or response shows it, in the planned value's type. */
export interface Observation {
  value: Value;
  fit: Fit;
  exchange?: Exchange;
  /** The field's path in the body. */
  field?: string;
  /** The field's name and the objects around it, apart from envelopes: equal for the same field in two bodies. */
  place?: string;
  /** The field is a switch of the opposite meaning, and the value is given the attribute's way round. */
  inverted?: boolean;
  /** Why the value is absent or unlogged. */
  reason?: "outside-mask" | "no-write" | "unreadable";
}

/** One attribute's way from the plan to the state. */
export interface Trace {
  path: Path;
  prior: Value;
  planned: Value;
  plannedAt?: Position;
  /** The last read before the write. */
  before: Observation;
  sent: Observation;
  returned: Observation;
  stored: Value;
  storedAt?: Position;
  /** What Terraform said of the attribute, or what comparing the new state with the plan shows. */
  problem?: Problem;
  /** The run failed on the problem. */
  fatal: boolean;
  /** The provider read the object again after writing it. */
  readBack: boolean;
  /** For an update that wrote nothing: another resource's write that carries the attribute. */
  witness?: Exchange;
  /** For a list of blocks: whether planned blocks are missing from the response, or removed ones are still in it. */
  blocks?: "missing" | "kept";
  /** For a list of blocks: those that are missing or kept. */
  strays?: Value[];
  /** For a set: a write names the elements that are missing or kept. Some APIs are sent only what to add and remove. */
  named?: boolean;
}

/** What following a change's values showed. */
export interface Followed {
  traces: Trace[];
  /** The attributes that an update changes and that its traffic does not show. */
  unseen: Path[];
  /** One of its sets has more elements than are matched. */
  oversized: boolean;
}

export const NOTHING_FOLLOWED: Followed = { traces: [], unseen: [], oversized: false };
