import { diffArrays } from "diff";
import { documentOf } from "../compare/document.js";
import { isPrimitive, type Json, stringify } from "../model/value.js";
import { clipEnd } from "./layout.js";

export interface DiffLine {
  sign: "-" | "+" | " ";
  text: string;
}

/** Further lines are only counted. */
const MAX_DIFF_LINES = 12;
/** Finding the shortest diff takes time quadratic in its length. Past this length, lines are compared by position. */
const LONGEST_SEARCH = 1_000;

/** Parses a string that holds a JSON document, so that it is compared by structure. */
function parsedIfDocument(value: Json): Json {
  return (typeof value === "string" ? documentOf(value) : undefined) ?? value;
}

function flattenedLinesOf(value: Json, path = "", depth = 0): string[] {
  if (typeof value === "string" && !path) return value.split("\n");
  if (isPrimitive(value) || depth > 20 || !Object.keys(value).length)
    return [path ? `${path}: ${stringify(value)}` : stringify(value)];
  if (!Array.isArray(value))
    return Object.keys(value)
      .sort()
      .flatMap((key) => flattenedLinesOf(value[key] ?? null, path ? `${path}.${key}` : key, depth + 1));
  return value.flatMap((item) =>
    isPrimitive(item) && !path ? [stringify(item)] : flattenedLinesOf(item, `${path}[]`, depth + 1),
  );
}

/** Trims two long lines to the part where they start to differ. */
function trimLinePair(lines: DiffLine[], width: number): DiffLine[] {
  const [first, second] = lines;
  if (!first || !second || lines.length > 2 || Math.max(first.text.length, second.text.length) <= width) return lines;
  let shared = 0;
  while (shared < first.text.length && first.text[shared] === second.text[shared]) shared++;
  let start = shared - Math.floor(width / 3);
  if (/[\udc00-\udfff]/.test(first.text[start] ?? "")) start--;
  return start > 0 ? lines.map(({ sign, text }) => ({ sign, text: `…${text.slice(start)}` })) : lines;
}

/** The lines of `own` that `other` lacks, counting duplicates separately. */
function surplus(own: string[], other: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of other) counts.set(line, (counts.get(line) ?? 0) + 1);
  return own.filter((line) => (counts.set(line, (counts.get(line) ?? 0) - 1).get(line) ?? 0) < 0);
}

function movedLines(before: string[], after: string[]): [gone: string[], added: string[]] {
  const changes = diffArrays(before, after, { maxEditLength: LONGEST_SEARCH });
  if (!changes)
    return [before.filter((line, at) => line !== after[at]), after.filter((line, at) => line !== before[at])];
  // A line that only moved reads the same on both sides, so each is prefixed with its position.
  const sides: [string[], string[]] = [[], []];
  let [old, fresh] = [0, 0];
  for (const { value, added, removed } of changes) {
    if (removed) sides[0].push(...value.map((line, at) => `#${old + at + 1} ${line}`));
    if (added) sides[1].push(...value.map((line, at) => `#${fresh + at + 1} ${line}`));
    if (!added) old += value.length;
    if (!removed) fresh += value.length;
  }
  return sides;
}

/**
 * The lines, elements or members that only one of two values has. A set's elements come in any order, so moved elements
 * are shown, with their positions, only if nothing else differs.
 */
export function diffValues(planned: Json, actual: Json, width: number): DiffLine[] {
  const before = flattenedLinesOf(parsedIfDocument(planned));
  const after = flattenedLinesOf(parsedIfDocument(actual));
  let [gone, added] = [surplus(before, after), surplus(after, before)];
  if (!gone.length && !added.length) [gone, added] = movedLines(before, after);
  const signed = (lines: string[], sign: DiffLine["sign"]): DiffLine[] =>
    lines.slice(0, MAX_DIFF_LINES / 2).map((text) => ({ sign, text }));
  const shown = trimLinePair([...signed(gone, "-"), ...signed(added, "+")], width);
  const more = gone.length + added.length - shown.length;
  if (more) shown.push({ sign: " ", text: `and ${more} more` });
  return shown.map(({ sign, text }) => ({ sign, text: clipEnd(text, width) }));
}
