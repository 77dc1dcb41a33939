import type { Finding } from "../model/finding.js";
import type { Operation } from "../model/operation.js";
import type { Redacted, Redactor } from "../redact/redactor.js";
import { identityOf } from "../scan/findings.js";

/** A failure's words change when the console prints it in full, and it is still the same failure. */
function keyOf(finding: Finding): string {
  return identityOf(finding.address ? { ...finding, message: "" } : finding);
}

export interface Settlement {
  /** Those of the final findings that were shown early, and those that were not. */
  shown: Redacted<Finding>[];
  unshown: Redacted<Finding>[];
  /** Shown early, and then replaced or disproved by later lines. */
  withdrawn: Redacted<Finding>[];
}

/** Hands out each finding once, before the report is complete. */
export class EarlyFindings {
  private readonly waiting = new Map<number, Finding[]>();
  private readonly taken = new Map<string, Finding>();

  readonly add = ({ id }: Pick<Operation, "id">, findings: Finding[]): void => {
    if (findings.length) this.waiting.set(id, findings);
    else this.waiting.delete(id);
  };

  get anyTaken(): boolean {
    return this.taken.size > 0;
  }

  /** Those that are new since the last call. */
  take(): Finding[] {
    const fresh: Finding[] = [];
    for (const finding of [...this.waiting.values()].flat()) {
      if (this.taken.has(keyOf(finding))) continue;
      this.taken.set(keyOf(finding), finding);
      fresh.push(finding);
    }
    this.waiting.clear();
    return fresh;
  }

  settle(final: readonly Redacted<Finding>[], redactor: Redactor): Settlement {
    // Redacted again, for a secret that was learnt since then changes a finding's key.
    const early = [...this.taken.values()].map((finding) => redactor.finding(finding));
    const earlyKeys = new Set(early.map(keyOf));
    const finalKeys = new Set(final.map(keyOf));
    return {
      shown: final.filter((finding) => earlyKeys.has(keyOf(finding))),
      unshown: final.filter((finding) => !earlyKeys.has(keyOf(finding))),
      withdrawn: early.filter((finding) => !finalKeys.has(keyOf(finding))),
    };
  }
}
