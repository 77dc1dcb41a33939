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

/** A command line of Terraform or OpenTofu. */
export interface Command {
  /** Such as `plan`. It is missing for `terraform -version`. */
  readonly name?: string;
  /** Such as `-target` and `-parallelism=1`. Only numbers and booleans are kept as values. */
  readonly flags: readonly string[];
}

/** `listed`: the console has printed all of the plan's changes. `unknown`: the plan may also have failed. */
export type PlanResult = "empty" | "listed" | "changes" | "unknown";

/** How one command in the input ended. `init` has the number of the run that follows it. */
export interface Outcome {
  readonly run: number;
  readonly unit?: string;
  /** Such as `init` or `apply`; `unknown` if the input does not show which it was. */
  readonly command: string;
  readonly outcome: "succeeded" | "failed" | "interrupted" | "unknown";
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

/** How a run ended, and what it left unfinished. */
export interface RunEnding {
  readonly number: number;
  readonly unit?: string;
  readonly command?: Command;
  readonly outcomes: readonly Outcome[];
  /** If the log has the run's whole plan: whether it refreshed a resource, and found nothing to change in it. */
  readonly isUnchanged?: (address: string) => boolean;
  readonly inFlight: readonly InFlight[];
  /** Set if the input ends before the run does. `changes` counts those that had started and not ended. */
  readonly cutOff?: { readonly at: Moment; readonly isDamaged: boolean; readonly changes: number };
}
