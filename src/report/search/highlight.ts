import { stripVTControlCharacters } from "node:util";
import { clipEnd, clipStart, type Paint, widthOf } from "../layout.js";
import type { Range, Term } from "./query.js";

/** Highlights the matches of the terms in a line, which may already contain colour codes. */
export function highlighted(line: string, terms: readonly Term[], mark: Paint): string {
  const text = terms.length ? stripVTControlCharacters(line) : "";
  const ranges = terms.flatMap((term) => term.rangesIn(text));
  if (!ranges.length) return line;
  const isMarked = new Uint8Array(text.length);
  for (const [start, end] of ranges) isMarked.fill(1, start, end);
  let at = 0;
  // A highlight ends by resetting the colour, so the last few active colour codes are repeated after it.
  let codes: string[] = [];
  return line.replace(/(\x1b\[[\d;]*m)|[^\x1b]+/g, (part, code?: string) => {
    if (code) codes = [...codes.slice(-3), code];
    if (code) return code;
    let painted = "";
    for (let from = 0, to = 0; from < part.length; from = to) {
      while (to < part.length && isMarked[at + to] === isMarked[at + from]) to++;
      painted += isMarked[at + from] ? mark(part.slice(from, to)) + codes.join("") : part.slice(from, to);
    }
    at += part.length;
    return painted;
  });
}

export function firstRange(line: string, terms: readonly Term[]): Range | undefined {
  return terms.flatMap((term) => term.rangesIn(line, 1)).sort(([one], [other]) => one - other)[0];
}

/** Trims a line to a width, keeping its first match visible. */
export function excerpt(line: string, terms: readonly Term[], width: number): string {
  const [start, end] = firstRange(line, terms) ?? [0, 0];
  if (end < width && widthOf(line.slice(0, end)) < width) return clipEnd(line, width);
  const before = Math.max(width >> 2, width - widthOf(line.slice(start, start + width)));
  return clipEnd(clipStart(line.slice(0, start), before) + line.slice(start), width);
}
