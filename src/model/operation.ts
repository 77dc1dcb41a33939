import type { Action, PlannedChange } from "./change.js";
import type { ProviderInfo } from "./coverage.js";
import type { Diagnostic, Inconsistency, Panic } from "./diagnostic.js";
import type { Exchange } from "./exchange.js";
import type { Moment, Position } from "./position.js";
import type { Followed } from "./trace.js";
import type { Value } from "./value.js";

/** What a piece of work that has not finished is waiting for. */
export interface Wait {
  /** `retry`: a call keeps being refused. `unknown`: no request shows it. */
  on: "response" | "retry" | "poll" | "unknown";
  /** The latest try of that call; for `unknown`, its last request if it has any. */
  exchange?: Exchange;
  tries: number;
  /** The milliseconds since the first of those tries, and since the work began. */
  lasted?: number;
  elapsed?: number;
  /** The run has entries of a debug log, so capturing one would show no more. */
  isLogged?: boolean;
  /** The last line that shows it at work. */
  at: Moment;
}

/** What every kind of operation has. */
interface Common {
  /** An operation is judged again when more is learnt, and the new findings replace those of the same serial. */
  serial: number;
  /** Counted from 1 within a unit. */
  run: number;
  unit?: string;
  /** None for an error of the run as a whole. */
  address?: string;
  /** `Read` for both kinds of read. None if the log does not show the change being applied. */
  action?: Action;
  id?: string;
  provider?: ProviderInfo;
  change?: PlannedChange;
  start?: Moment;
  end?: Moment;
  /** The new state, where the inputs hold it. */
  stored?: { value: Value; at: Position };
  /** In the order of their lines. A batch or a list may be among those of several operations. */
  exchanges: Exchange[];
  /** How many of its requests were not kept: the middle of a run of equal polls, and the earliest past the limit. */
  skippedPolls: number;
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
  /** The milliseconds that the console last gave for it. */
  elapsed?: number;
  /** What it was waiting for when the log ended, or the run was told to stop. */
  wait?: Wait;
  /** The line on which the run was told to stop, if this was in flight then. */
  interruptedAt?: Moment;
}

/** The read of a managed resource before it is planned, or that of a data source. */
export interface ReadOperation extends Common {
  kind: "refresh" | "read";
}

/** A planned change. It has no exchanges. One of a given plan belongs to run 0. */
export interface PlanOperation extends Common {
  kind: "plan";
  change: PlannedChange;
}

/** An applied change. One known only from a message has no action, and writes that are nobody's have no address either. */
export interface ApplyOperation extends Common {
  kind: "apply";
}

/** What is said apart from any work on a resource: an error of the run, a panic, a warning about a plan. */
export interface MessageOperation extends Common {
  kind: "message";
}

/** One piece of work on a resource, with its plan, its exchanges and what Terraform said of it. */
export type Operation = ReadOperation | PlanOperation | ApplyOperation | MessageOperation;

export function inconsistenciesOf(operation: Operation, stage: Inconsistency["stage"]): Inconsistency[] {
  const found: Inconsistency[] = [];
  for (const warning of operation.warnings) if (warning.stage === stage) found.push(warning);
  for (const { inconsistency } of operation.errors) if (inconsistency?.stage === stage) found.push(inconsistency);
  return found;
}
