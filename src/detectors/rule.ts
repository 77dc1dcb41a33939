import type { Inconsistency } from "../model/diagnostic.js";
import type { Finding, Point } from "../model/finding.js";
import type { Operation } from "../model/operation.js";

/** A finding without what is the same for all of an operation's. */
export type RuleFinding = Omit<Finding, "rule" | "unit" | "provider">;

/** A rule's name is also that of its source file and of its page in `docs/rules`. */
export interface Rule {
  name: string;
  /** One sentence on what it finds. */
  summary: string;
  /** What a bug report gives as the expected behaviour. */
  expected?: string;
  /** The steps of a value that its findings always show, be they in the log or not. */
  points?: readonly Point[];
  /** Its findings are of a change that comes back in every plan. */
  recurs?: boolean;
  /** Terraform raises an error for each problem of this stage, and together they are one finding. */
  stage?: Inconsistency["stage"];
  /** One resource may have several of its findings, which only their messages tell apart. */
  isKnownByMessage?: boolean;
  /** All of its findings are `info`, so a configured severity applies to those too. */
  onlyInforms?: boolean;
  /** A pure function: it touches no file, clock or terminal. */
  check(operation: Operation): RuleFinding[];
}
