import type { Action, PlannedChange } from "./change.js";
import type { Note } from "./coverage.js";
import type { Diagnostic, Inconsistency, Panic } from "./diagnostic.js";
import type { Request, Response } from "./exchange.js";
import type { Moment } from "./position.js";

/** All that ingest tells the rest of the pipeline, whatever tool or format it came from. */
export type LogEvent =
  | { type: "run-start"; tool: string; version?: string; at: Moment }
  | { type: "run-end"; at: Moment }
  /** Console output that shows only which tool wrote it. */
  | { type: "tool"; tool: string }
  | { type: "phase"; phase: "plan" | "apply"; at: Moment }
  | { type: "plan-start"; at: Moment }
  | { type: "plugin-start"; provider: string; source: string; version?: string; at: Moment }
  | { type: "plugin-exit"; provider: string; at: Moment }
  | { type: "planned"; change: PlannedChange }
  | { type: "apply-start"; address: string; action: Action; id?: string; logged: boolean; at: Moment }
  | { type: "apply-end"; address: string; action?: Action; id?: string; at: Moment }
  /** A provider says which object it is about to write. */
  | { type: "announcement"; kind: string; id?: string; names: string[]; provider: string; at: Moment }
  | { type: "request"; request: Request }
  | { type: "response"; response: Response }
  | { type: "warning"; inconsistency: Inconsistency }
  | { type: "error"; diagnostic: Diagnostic }
  | { type: "panic"; panic: Panic }
  | { type: "note"; note: Note };

export type Emit = (event: LogEvent) => void;
