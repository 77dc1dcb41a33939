import type { Finding } from "./finding.js";

/** One piece of an excerpt: a plan, an HTTP message, a warning or an error. */
export interface ProofPart {
  /** Lines in a form that ingest reads. */
  text: string;
  /** An HTTP message's body. It stands apart so that it can be shortened, which is safe only once it is redacted. */
  body?: string;
}

/** A symbol, so that the proof follows its finding through every copy and yet stays out of JSON. */
export const PROOF = Symbol("proof");

/** A finding with the least of the log that gives it again. */
export type ProvenFinding = Finding & { [PROOF]?: ProofPart[] };
