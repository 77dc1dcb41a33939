import type { Action, PlannedChange } from "./change.js";
import type { ProviderInfo } from "./coverage.js";
import type { Diagnostic, Inconsistency, Panic } from "./diagnostic.js";
import type { Exchange } from "./exchange.js";
import type { Moment, Position } from "./position.js";
import type { Followed } from "./trace.js";
import type { Value } from "./value.js";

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
  followed: Followed;
}

export function inconsistenciesOf(operation: Operation, stage: Inconsistency["stage"]): Inconsistency[] {
  const found: Inconsistency[] = [];
  for (const warning of operation.warnings) if (warning.stage === stage) found.push(warning);
  for (const { inconsistency } of operation.errors) if (inconsistency?.stage === stage) found.push(inconsistency);
  return found;
}
