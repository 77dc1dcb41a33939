import type { Action, PlannedChange } from "./change.js";
import type { ProviderInfo } from "./coverage.js";
import type { Diagnostic, Inconsistency, Panic, Problem } from "./diagnostic.js";
import type { Exchange } from "./exchange.js";
import type { Path } from "./path.js";
import type { Moment, Position } from "./position.js";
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

/** One resource's change, with its plan, its exchanges and what Terraform said of it. */
export interface Operation {
  /** An operation is judged again when more is learnt, and the new findings replace those of the same serial. */
  serial: number;
  /** Counted from 1 within a unit. */
  run: number;
  unit?: string;
  /** None for an error of the run as a whole. */
  address?: string;
  /** None if the log does not show the change being applied. */
  action?: Action;
  id?: string;
  provider?: ProviderInfo;
  change?: PlannedChange;
  start?: Moment;
  end?: Moment;
  /** The new state, where the inputs hold it. */
  stored?: { value: Value; at: Position };
  exchanges: Exchange[];
  /** Some of its requests may be missing: past the end of the log, or among those that belong to no resource. */
  incomplete: boolean;
  /** A write that belongs to no resource may be its own, so what its known writes lack may yet have been sent. */
  ambiguous: boolean;
  /** It failed only because its provider was gone. */
  lost: boolean;
  /** Its exchanges were chosen by what they hold, for the log shows no start of the change. */
  inferred: boolean;
  warnings: Inconsistency[];
  errors: Diagnostic[];
  panic?: Panic;
  /** The other resources that a panic failed. */
  bystanders: string[];
  traces: Trace[];
  /** The attributes that an update changes and that its traffic does not show. */
  unseen: Path[];
  /** One of its sets has more elements than are matched. */
  oversized: boolean;
}

export function inconsistenciesOf(operation: Operation, stage: Inconsistency["stage"]): Inconsistency[] {
  const found: Inconsistency[] = [];
  for (const warning of operation.warnings) if (warning.stage === stage) found.push(warning);
  for (const { inconsistency } of operation.errors) if (inconsistency?.stage === stage) found.push(inconsistency);
  return found;
}
