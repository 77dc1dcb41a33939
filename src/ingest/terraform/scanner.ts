export class ParseError extends Error {}

const GO_ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Undoes the escapes of a Go or HCL string. */
export function unescapeGo(text: string): string {
  if (!text.includes("\\")) return text;
  // Fast path: in an address with a key, such as `a.b[\"x\"]`, only the quotes are escaped.
  if (!/\\[^"]/.test(text)) return text.replaceAll('\\"', '"');
  return text.replace(/\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4}|.)/gs, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (GO_ESCAPES[code] ?? code),
  );
}

/** The index of the quote that closes the string opened at `start`; -1 if there is none. */
export function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at;
    while (before > start + 1 && text.charCodeAt(before - 1) === 92) before--;
    if ((at - before) % 2 === 0) return at;
  }
  return -1;
}

/** Splits a printed change into its old and new value. An arrow inside the quoted old value is part of that value. */
export function splitAtArrow(text: string, arrow: string): [before: string, after?: string] {
  const at = text.indexOf(arrow, text.startsWith('"') ? closingQuote(text, 0) : 0);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + arrow.length)];
}

/** A cursor for the small recursive parsers of Terraform's messages. */
export class Scanner {
  at = 0;

  constructor(readonly text: string) {}

  accept(literal: string): boolean {
    const found = this.text.startsWith(literal, this.at);
    if (found) this.at += literal.length;
    return found;
  }

  expect(literal: string): void {
    if (!this.accept(literal)) throw new ParseError(`expected ${literal} at ${this.at}`);
  }

  /** Consumes and returns what a sticky pattern matches at the current position. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  string(): string {
    const end = this.text[this.at] === '"' ? closingQuote(this.text, this.at) : -1;
    if (end < 0) throw new ParseError(`expected a string at ${this.at}`);
    const value = unescapeGo(this.text.slice(this.at + 1, end));
    this.at = end + 1;
    return value;
  }
}
