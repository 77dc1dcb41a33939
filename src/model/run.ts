import type { InFlight } from "./operation.js";
import type { Moment } from "./position.js";

/** `idle`: no provider is running, as while Terraform waits for approval or works on the state. */
export type Phase = "start-up" | "plan" | "apply" | "idle";

/** Where a run's time went, by the log's clock. */
export interface RunTimes {
  start?: number;
  end?: number;
  /** The milliseconds in each phase, in the order in which they began. */
  phases: ReadonlyMap<Phase, number>;
  /** What each vertex of the graph refers to, as core logs it. Names are without keys. */
  references: ReadonlyMap<string, string>;
}

/** What is known of a run once it has ended. */
export interface RunSummary {
  readonly times: RunTimes;
  readonly number: number;
  readonly unit?: string;
  /** How many resources it created, updated or deleted. */
  readonly changed: number;
  /** If the given plan is from another run: what shows that. */
  readonly planMismatch?: string;
}

/** What a run left unfinished. */
export interface Unfinished {
  readonly inFlight: readonly InFlight[];
  /** Set if the input ends before the run does. `changes` counts those that had started and not ended. */
  readonly cutOff?: { readonly at: Moment; readonly isDamaged: boolean; readonly changes: number };
}
