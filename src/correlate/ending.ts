import type { Command, Outcome, PlanResult } from "../model/run.js";

/** What the rest of a run shows once its lines have ended. */
export interface RunEnd {
  failed: boolean;
  wasInterrupted: boolean;
  /** The apply's providers have all exited, in a log that would hold any error. */
  hasAppliedSilently: boolean;
}

/** Follows which command a run is, and how far it has got. */
export class Ending {
  command: Command | undefined;
  /** The console has printed the run's final line, such as "Apply complete!". */
  isFinished = false;
  /** The plan has been made, and no apply has begun since. */
  hasPlanned = false;
  private listsPlan = false;
  private hasGoodPlan = false;
  private step: "plan" | "apply" | undefined;
  private lastLine: { command?: string; isDeclined?: boolean } = {};
  private hasErrorAfterEnd = false;
  /** The commands such as `init` that the console shows ending well. Without a log, no line starts the next one. */
  private readonly prepared = new Set<string>();

  /** Nothing is in flight, whatever operations are still open. */
  get isAtRest(): boolean {
    return this.isFinished || this.hasPlanned;
  }

  begin(step: "plan" | "apply"): void {
    this.step = step;
    this.hasGoodPlan = false;
    this.hasPlanned = false;
  }

  /** Whether the log has every change of a plan that compared the configuration with what the API holds. */
  get hasWholePlan(): boolean {
    return this.listsPlan && !this.command?.flags.some((flag) => /^-(?:refresh=false|refresh-only|destroy)/.test(flag));
  }

  planned(result: PlanResult): void {
    this.listsPlan ||= result === "empty" || result === "listed";
    if (this.step === "apply") return;
    this.hasGoodPlan ||= result !== "unknown";
    this.step = "plan";
    this.hasPlanned = true;
  }

  finished(command: string | undefined, isDeclined = false): void {
    this.isFinished = true;
    this.lastLine = { command, isDeclined };
  }

  succeeded(command: string): void {
    this.prepared.add(command);
  }

  error(): void {
    this.hasErrorAfterEnd ||= this.isFinished;
  }

  /** One for each command whose lines the run holds. */
  outcomes(end: RunEnd): Pick<Outcome, "command" | "outcome">[] {
    const command = this.command?.name ?? this.lastLine.command ?? this.step;
    const earlier = [...this.prepared].filter((name) => name !== command || end.failed);
    const outcomes: Pick<Outcome, "command" | "outcome">[] = earlier.map((name) => ({
      command: name,
      outcome: "succeeded",
    }));
    const outcome = this.outcomeOf(command, end);
    if (command || outcome !== "unknown") outcomes.push({ command: command ?? "unknown", outcome });
    if (this.hasErrorAfterEnd && end.failed) outcomes.push({ command: "unknown", outcome: "failed" });
    return outcomes;
  }

  private outcomeOf(
    command: string | undefined,
    { failed, wasInterrupted, hasAppliedSilently }: RunEnd,
  ): Outcome["outcome"] {
    if (this.isFinished) return this.lastLine.isDeclined ? "interrupted" : "succeeded";
    if (wasInterrupted) return "interrupted";
    if (failed) return "failed";
    const isDone =
      command === "plan" ? this.hasGoodPlan : this.step === "apply" && command !== "test" && hasAppliedSilently;
    return isDone || this.prepared.has(command ?? "") ? "succeeded" : "unknown";
  }
}
