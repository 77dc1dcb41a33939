import type { Finding } from "../model/finding.js";
import type { Operation } from "../model/operation.js";
import type { Redacted, Redactor } from "../redact/redactor.js";
import { identityOf } from "../scan/findings.js";

/**
 * The console prints an error in full when the run ends, which often improves the finding. So a finding about an error
 * is released early only if the run continues for this long.
 */
const ERROR_DELAY_MS = 10_000;

function isAboutError({ evidence }: Finding): boolean {
  return evidence.some(({ role }) => role === "error" || role === "panic");
}

/** A key that stays the same when later lines change a finding's wording, its cause or, for an error, its rule. */
function revisionKey(finding: Finding): string {
  const { unit, address, rule, attribute, field } = finding;
  return [unit, address, ...(isAboutError(finding) ? [] : [rule, attribute ?? field])].join("\n");
}

/** Matches each earlier finding to an identical or revised current finding, and returns the unmatched ones. */
function unmatchedFindings<T extends Finding>(earlier: readonly T[], current: readonly T[]): { added: T[]; gone: T[] } {
  let [added, gone] = [[...current], [...earlier]];
  for (const keyOf of [identityOf, revisionKey]) {
    const open = new Map<string, T[]>();
    for (const finding of gone) if (!open.get(keyOf(finding))?.push(finding)) open.set(keyOf(finding), [finding]);
    added = added.filter((finding) => !open.get(keyOf(finding))?.shift());
    gone = [...open.values()].flat();
  }
  return { added, gone };
}

export interface Reconciliation {
  /** The final findings that were not shown early. */
  unshown: Redacted<Finding>[];
  /** The findings that were shown early and then disproved by later lines. */
  withdrawn: Redacted<Finding>[];
}

/** Releases findings before the report is complete, each only once. */
export class EarlyFindings {
  private readonly waiting = new Map<number, { findings: Finding[]; since?: number }>();
  private readonly takenByOperation = new Map<number, Finding[]>();
  private readonly taken = new Map<string, Finding>();

  readonly add = ({ id }: Pick<Operation, "id">, findings: Finding[]): void => {
    if (findings.length) this.waiting.set(id, { findings });
    else this.waiting.delete(id);
  };

  /**
   * Returns the new findings that are due at `now` (in milliseconds) and pass `isWanted`. Findings that `isWanted`
   * rejects are left for the final report.
   */
  take(now: number, isWanted: (finding: Finding) => boolean): Finding[] {
    const fresh: Finding[] = [];
    for (const [id, entry] of this.waiting) {
      entry.since ??= now;
      if (entry.findings.some(isAboutError) && now - entry.since < ERROR_DELAY_MS) continue;
      this.waiting.delete(id);
      const earlier = this.takenByOperation.get(id) ?? [];
      for (const finding of unmatchedFindings(earlier, entry.findings).added.filter(isWanted)) {
        if (this.taken.has(identityOf(finding))) continue;
        this.taken.set(identityOf(finding), finding);
        this.takenByOperation.set(id, earlier);
        earlier.push(finding);
        fresh.push(finding);
      }
    }
    return fresh;
  }

  reconcile(final: readonly Redacted<Finding>[], redactor: Redactor): Reconciliation {
    // Redact again, because a secret that was discovered in the meantime changes a finding's identity.
    const early = [...this.taken.values()].map((finding) => redactor.finding(finding));
    const { added, gone } = unmatchedFindings(early, final);
    return { unshown: added, withdrawn: gone };
  }
}
