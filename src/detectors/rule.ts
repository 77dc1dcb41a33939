import type { Finding } from "../model/finding.js";
import type { Operation } from "../model/operation.js";

/** A finding without what is the same for all of an operation's. */
export type Verdict = Omit<Finding, "rule" | "unit" | "provider">;

/** A rule's name is also that of its source file and of its page in `docs/rules`. */
export interface Rule {
  name: string;
  /** One sentence on what it finds. */
  summary: string;
  /** All of its findings are `info`, so a configured severity applies to those too. */
  onlyInforms?: boolean;
  /** A pure function: it touches no file, clock or terminal. */
  check(operation: Operation): Verdict[];
}
