import type { Evidence } from "../../model/finding.js";

/** What the log adds to an error or a wait. */
export interface Gathered {
  /** A sentence each. */
  facts: readonly string[];
  evidence: readonly Evidence[];
  /** The next step, if the facts are enough to give one. */
  advice?: string;
}

export const NOTHING_GATHERED: Gathered = { facts: [], evidence: [] };
