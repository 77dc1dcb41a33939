import { withoutColour } from "../../ingest/wrappers/terminal.js";
import { LIMITS } from "../../model/limits.js";
import type { Query, Term } from "../../report/search/query.js";
import type { LineText } from "./line-text.js";
import type { LogText } from "./log-text.js";

/**
 * Searches a log. Only the redacted line decides a match, so a search cannot reveal a secret. The raw text is much
 * faster to get, and is used only to rule lines out.
 */
export class LineSearch {
  constructor(
    private readonly text: LineText,
    /** With --anonymize, the displayed text has aliases that the raw text lacks. */
    private readonly isAnonymized: boolean,
  ) {}

  mayHave(stored: string, term: Term): boolean {
    return this.isAnonymized || term.namesPlaceholder || term.isIn(withoutColour(stored));
  }

  has(log: LogText, line: number, stored: string, term: Term): boolean {
    return this.mayHave(stored, term) && term.isIn(this.text.of(log, line, LIMITS.line));
  }

  /** Whether any line of a block may match. */
  mayMatch(block: string, query: Query): boolean {
    return query.mayMatch((term) => this.mayHave(block, term));
  }

  matches(log: LogText, line: number, stored: string, query: Query): boolean {
    return query.holds((term) => this.has(log, line, stored, term));
  }
}
