import type { Action, PlannedChange } from "./change.js";
import type { Note } from "./coverage.js";
import type { Diagnostic, Inconsistency, Panic, Remark } from "./diagnostic.js";
import type { Request, Response } from "./exchange.js";
import type { Moment } from "./position.js";
import type { Command, PlanResult } from "./run.js";

/** All that ingest tells the rest of the pipeline, whatever tool or format it came from. */
export type LogEvent =
  | { type: "run-start"; tool: string; version?: string; at: Moment }
  | { type: "command"; command: Command }
  /** The console's last line of a command that went well, or whose plan the user declined. */
  | { type: "run-end"; command?: string; isDeclined?: boolean; at: Moment }
  /** The console says that `init` or `validate` went well. */
  | { type: "prepared"; command: string }
  /** Console output that shows only which tool wrote it. */
  | { type: "tool"; tool: string }
  | { type: "phase"; phase: "plan" | "apply"; at: Moment }
  | { type: "plan-start"; at: Moment }
  /** Planning is over. */
  | { type: "plan-end"; result: PlanResult; at: Moment }
  | { type: "plugin-start"; provider: string; source: string; version?: string; at: Moment }
  | { type: "plugin-exit"; provider: string; at: Moment }
  | { type: "planned"; change: PlannedChange }
  /** The plan invokes `action` blocks this many times. */
  | { type: "planned-actions"; count: number }
  /** The action `Read` is a refresh, or the read of a data source. `logged`: the log says so, and not the console. */
  | { type: "apply-start"; address: string; action: Action; id?: string; logged: boolean; at: Moment }
  /** `took`: the milliseconds in "complete after". */
  | { type: "apply-end"; address: string; action?: Action; id?: string; took?: number; at: Moment }
  /** A change starts. Only the next line names its action, and a log at level INFO lacks that line. */
  | { type: "applying"; address: string; at: Moment }
  /** "Still creating...", with the milliseconds that have elapsed. */
  | { type: "progress"; address: string; action: Action; id?: string; elapsed: number; at: Moment }
  /** A vertex is added to a graph. Both texts are as core logs them, `references` without its brackets. */
  | { type: "vertex"; name: string; references: string; at: Moment }
  /** The graph's walk waits for `address`, which blocks `waiter`. Each is given if it is a resource or an expression. */
  | { type: "graph-wait"; address?: string; waiter?: string; at: Moment }
  /** The user, or a CI system's timeout, has told the run to stop. */
  | { type: "interrupt"; at: Moment }
  /** A provider says which object it is about to write. */
  | { type: "announcement"; kind: string; id?: string; names: string[]; provider: string; at: Moment }
  | { type: "request"; request: Request }
  | { type: "response"; response: Response }
  | { type: "warning"; inconsistency: Inconsistency }
  | { type: "error"; diagnostic: Diagnostic }
  | { type: "remark"; remark: Remark }
  | { type: "panic"; panic: Panic }
  | { type: "note"; note: Note };

export type Emit = (event: LogEvent) => void;
