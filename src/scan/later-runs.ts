import type { Finding } from "../model/finding.js";
import type { RunEnding } from "../model/run.js";

/** If a later command succeeds, these commands would have succeeded too. */
const INCLUDED: Record<string, readonly string[]> = {
  plan: ["init", "validate"],
  apply: ["init", "validate", "plan"],
  destroy: ["init", "validate"],
};

/** Sets `resolved_in` on each failure after which a later run of the same unit succeeded. */
export class LaterRuns {
  /** The failures of the runs that are still going on, by their operation's id. */
  private readonly current = new Map<number, readonly Finding[]>();
  private earlier: { finding: Finding; command: string }[] = [];

  /** Records the findings of an operation that failed or was stuck. They replace those of its earlier revision. */
  failed(id: number, findings: readonly Finding[]): void {
    this.current.set(id, findings);
  }

  ended({ unit, outcomes, command: line }: RunEnding): void {
    const flags = line?.flags ?? [];
    const last = outcomes.at(-1);
    const command = flags.includes("-destroy") && last?.command === "apply" ? "destroy" : (last?.command ?? "unknown");
    const isPartial = flags.some((flag) => /^-(?:target|exclude|refresh)/.test(flag));
    if (last?.outcome === "succeeded" && !isPartial) {
      this.earlier = this.earlier.filter(({ finding, command: failed }) => {
        const isPast = finding.unit === unit && (failed === command || INCLUDED[command]?.includes(failed));
        if (isPast) finding.resolved_in = last.run;
        return !isPast;
      });
    }
    for (const [id, findings] of this.current) {
      if (findings.some((finding) => finding.unit !== unit)) continue;
      this.current.delete(id);
      for (const finding of findings) if (!finding.cause) this.earlier.push({ finding, command });
    }
  }
}
