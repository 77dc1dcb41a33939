import type { Finding } from "../model/finding.js";
import type { Operation } from "../model/operation.js";
import type { Redacted, Redactor } from "../redact/redactor.js";
import { identityOf } from "../scan/findings.js";

/**
 * The console prints an error in full when the run ends, which often improves its finding. So such a finding is handed
 * out early only if the run goes on for this long.
 */
const ERROR_DELAY_MS = 10_000;

function isAboutError({ evidence }: Finding): boolean {
  return evidence.some(({ role }) => role === "error" || role === "panic");
}

/** What a finding keeps when later lines change its words, its cause or, for an error, its rule. */
function topicOf(finding: Finding): string {
  const { unit, address, rule, attribute, field } = finding;
  return [unit, address, ...(isAboutError(finding) ? [] : [rule, attribute ?? field])].join("\n");
}

/** Pairs each earlier finding with the current one that is the same, or else with one that revises it. */
function paired<T extends Finding>(earlier: readonly T[], current: readonly T[]): { added: T[]; gone: T[] } {
  let [added, gone] = [[...current], [...earlier]];
  for (const keyOf of [identityOf, topicOf]) {
    const open = new Map<string, T[]>();
    for (const finding of gone) if (!open.get(keyOf(finding))?.push(finding)) open.set(keyOf(finding), [finding]);
    added = added.filter((finding) => !open.get(keyOf(finding))?.shift());
    gone = [...open.values()].flat();
  }
  return { added, gone };
}

export interface Settlement {
  /** Those of the final findings that were not shown early. */
  unshown: Redacted<Finding>[];
  /** Shown early, and then disproved by later lines. */
  withdrawn: Redacted<Finding>[];
}

/** Hands out each finding once, before the report is complete. */
export class EarlyFindings {
  private readonly waiting = new Map<number, { findings: Finding[]; since?: number }>();
  private readonly takenByOperation = new Map<number, Finding[]>();
  private readonly taken = new Map<string, Finding>();

  readonly add = ({ id }: Pick<Operation, "id">, findings: Finding[]): void => {
    if (findings.length) this.waiting.set(id, { findings });
    else this.waiting.delete(id);
  };

  /** Those that are new and due at the time `now`, in milliseconds, and that `isWanted`. The others wait for the end. */
  take(now: number, isWanted: (finding: Finding) => boolean): Finding[] {
    const fresh: Finding[] = [];
    for (const [id, entry] of this.waiting) {
      entry.since ??= now;
      if (entry.findings.some(isAboutError) && now - entry.since < ERROR_DELAY_MS) continue;
      this.waiting.delete(id);
      const earlier = this.takenByOperation.get(id) ?? [];
      for (const finding of paired(earlier, entry.findings).added.filter(isWanted)) {
        if (this.taken.has(identityOf(finding))) continue;
        this.taken.set(identityOf(finding), finding);
        this.takenByOperation.set(id, earlier);
        earlier.push(finding);
        fresh.push(finding);
      }
    }
    return fresh;
  }

  settle(final: readonly Redacted<Finding>[], redactor: Redactor): Settlement {
    // Redacted again, for a secret that was learnt since then changes a finding's identity.
    const early = [...this.taken.values()].map((finding) => redactor.finding(finding));
    const { added, gone } = paired(early, final);
    return { unshown: added, withdrawn: gone };
  }
}
