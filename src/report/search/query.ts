// The query language of `http --grep` and of every search in the TUI. It has no syntax errors, because a query is
// parsed while it is being typed. It has no regular expressions, because a slow one could block the pipe from a running
// apply.
import { literalPattern } from "../../model/text.js";

export type Range = [start: number, end: number];

/** In characters. The command line rejects a longer query, and the TUI ignores further keys. */
export const LONGEST_QUERY = 2_000;
/** Parentheses nested deeper than this are treated as text. */
const MAX_QUERY_DEPTH = 20;
const PLACEHOLDER_IN_LINE = /REDACTED(?:-\d+)?/g;

/** Text to search for, ignoring case. */
export class Term {
  /**
   * Only a term that contains "redacted" can match a placeholder, so that `ted` or `12` does not match `REDACTED-12`.
   */
  readonly namesPlaceholder: boolean;
  private readonly pieces: RegExp[];

  /** Unless `isLiteral`, a `*` stands for any text. */
  constructor(
    text: string,
    readonly field: string | undefined,
    isLiteral: boolean,
  ) {
    this.namesPlaceholder = /redacted/i.test(text);
    const pieces = isLiteral || !/[^*]/.test(text) ? [text] : text.split("*").filter(Boolean);
    // Formatted JSON has a space after each colon, which the user may omit.
    this.pieces = pieces.map(
      (piece) =>
        new RegExp(
          piece
            .split(/(?<=":) ?/)
            .map(literalPattern)
            .join(" ?"),
          "gi",
        ),
    );
  }

  rangesIn(line: string, most = Number.POSITIVE_INFINITY): Range[] {
    const text = this.namesPlaceholder ? line : line.replace(PLACEHOLDER_IN_LINE, ({ length }) => "\0".repeat(length));
    const ranges: Range[] = [];
    for (let end = 0; ranges.length < most; ) {
      let start: number | undefined;
      for (const piece of this.pieces) {
        piece.lastIndex = end;
        const match = piece.exec(text);
        if (!match) return ranges;
        start ??= match.index;
        end = piece.lastIndex;
      }
      ranges.push([start ?? 0, end]);
    }
    return ranges;
  }

  isIn(line: string): boolean {
    return this.rangesIn(line, 1).length > 0;
  }
}

type Clause = Term | { not: Clause } | { all: Clause[] } | { any: Clause[] };

class Parser {
  private at = 0;
  private depth = 0;
  /** The field of the last term. In `status:400|500` it also applies to the term after the bar. */
  private lastField: string | undefined;

  constructor(
    private readonly text: string,
    private readonly fields: readonly string[],
  ) {}

  all(field?: string): Clause | undefined {
    const all: Clause[] = [];
    while (this.take(/\s*(?:&+\s+)?/y) && this.at < this.text.length && !(this.depth && this.take(/\)/y))) {
      const clause = this.any(field);
      if (clause) all.push(clause);
    }
    return all.length ? { all } : undefined;
  }

  private any(field: string | undefined): Clause | undefined {
    const clauses = [this.one(field)];
    for (let bar = this.take(/\s*\|+\s*/y); bar; bar = this.take(/\s*\|+\s*/y))
      clauses.push(this.one(bar[0] === "|" ? this.lastField : field));
    const any = clauses.filter((clause) => clause !== undefined);
    return any.length ? { any } : undefined;
  }

  private one(outerField: string | undefined): Clause | undefined {
    const isNegated = (this.take(/!+/y)?.[0].length ?? 0) % 2 === 1;
    const field = this.fields.find((name) => this.take(new RegExp(`${name}:(?!:)`, "iy"))) ?? outerField;
    const clause = this.depth < MAX_QUERY_DEPTH && this.take(/\(/y) ? this.group(field) : this.term(field);
    this.lastField = field;
    return clause && isNegated ? { not: clause } : clause;
  }

  private group(field: string | undefined): Clause | undefined {
    this.depth++;
    const clause = this.all(field);
    this.depth--;
    return clause;
  }

  /** Quotes form a phrase only if they enclose a whole term, so that `"name":` is searched for with its quotes. */
  private term(field: string | undefined): Term | undefined {
    const phrase = this.take(/"([^"]*)(?:"(?=[\s|)]|$)|$)|'([^']*)(?:'(?=[\s|)]|$)|$)/y);
    const text = phrase ? (phrase[1] ?? phrase[2]) : this.take(this.depth ? /[^\s|)]+/y : /[^\s|]+/y)?.[0];
    return text ? new Term(text, field, phrase !== null) : undefined;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }
}

function clauseMatches(clause: Clause, has: (term: Term, isWanted: boolean) => boolean, isWanted: boolean): boolean {
  if (clause instanceof Term) return has(clause, isWanted);
  if ("not" in clause) return !clauseMatches(clause.not, has, !isWanted);
  if ("all" in clause) return clause.all.every((part) => clauseMatches(part, has, isWanted));
  return clause.any.some((part) => clauseMatches(part, has, isWanted));
}

function wantedIn(clause: Clause, isWanted: boolean): Term[] {
  if (clause instanceof Term) return isWanted ? [clause] : [];
  if ("not" in clause) return wantedIn(clause.not, !isWanted);
  return ("all" in clause ? clause.all : clause.any).flatMap((part) => wantedIn(part, isWanted));
}

export class Query {
  /** The terms that are not negated, which are the ones to highlight. */
  readonly wanted: Term[];
  private readonly clause: Clause | undefined;

  /** `fields` are the names allowed before a colon. Any other name before a colon, as in an ARN, is ordinary text. */
  constructor(
    readonly text = "",
    fields: readonly string[] = [],
  ) {
    this.clause = new Parser(text, fields).all();
    this.wanted = this.clause ? wantedIn(this.clause, true) : [];
  }

  /** An empty query matches everything. */
  get isEmpty(): boolean {
    return !this.clause;
  }

  holds(has: (term: Term) => boolean): boolean {
    return !this.clause || clauseMatches(this.clause, has, true);
  }

  /** Whether any one line of a block could match, given that `has` tests the block as a whole. */
  mayMatch(has: (term: Term) => boolean): boolean {
    return !this.clause || clauseMatches(this.clause, (term, isWanted) => isWanted && has(term), true);
  }
}
