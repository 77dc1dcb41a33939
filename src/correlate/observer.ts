import type { PlannedChange, ProtocolChange } from "../model/change.js";
import type { Aliases } from "../model/config.js";
import type { Note, ProviderInfo } from "../model/coverage.js";
import type { Exchange } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import type { RunTimes } from "./timing.js";

/** What one run leaves to say, once it has ended. */
export interface RunSummary {
  times: RunTimes;
  number: number;
  unit?: string;
  /** Resources that it created, updated or deleted. */
  changed: number;
  /** Why the given plan is not this run's. */
  planMismatch?: string;
}

/** Receives what correlation produces. */
export interface Observer {
  /** An exchange that will not change any more. They do not come in the order of their lines. */
  exchange(exchange: Exchange): void;
  /** An operation to judge. One that failed comes again, with the same serial, when its errors are printed. */
  operation(operation: Operation): void;
  note(note: Note): void;
  run(summary: RunSummary): void;
}

/** What the runs of all units share. */
export interface SharedByRuns {
  readonly observer: Observer;
  readonly givenPlan: ReadonlyMap<string, PlannedChange>;

  readonly protocolChanges: Set<ProtocolChange>;
  readonly aliases: Aliases;
  /** By short name. */
  readonly providers: Map<string, ProviderInfo>;
  nextSerial(): number;
}
