import { diffArrays } from "diff";
import { documentOf } from "../compare/document.js";
import { isPrimitive, type Json, stringify } from "../model/value.js";
import { clipEnd } from "./layout.js";

export interface DiffLine {
  sign: "-" | "+" | " ";
  text: string;
}

/** The rest are counted. */
const SHOWN_LINES = 12;
/** The search for the shortest diff costs the square of its length. Past this, lines are compared by place. */
const LONGEST_SEARCH = 1_000;

/** Text that is a JSON document is compared as one. */
function comparable(value: Json): Json {
  return (typeof value === "string" ? documentOf(value) : undefined) ?? value;
}

function linesOf(value: Json, path = "", depth = 0): string[] {
  if (typeof value === "string" && !path) return value.split("\n");
  if (isPrimitive(value) || depth > 20 || !Object.keys(value).length)
    return [path ? `${path}: ${stringify(value)}` : stringify(value)];
  if (!Array.isArray(value))
    return Object.keys(value)
      .sort()
      .flatMap((key) => linesOf(value[key] ?? null, path ? `${path}.${key}` : key, depth + 1));
  return value.flatMap((item) =>
    isPrimitive(item) && !path ? [stringify(item)] : linesOf(item, `${path}[]`, depth + 1),
  );
}

/** Cuts two long lines down to where they start to differ. */
function focused(lines: DiffLine[], width: number): DiffLine[] {
  const [first, second] = lines;
  if (!first || !second || lines.length > 2 || Math.max(first.text.length, second.text.length) <= width) return lines;
  let shared = 0;
  while (shared < first.text.length && first.text[shared] === second.text[shared]) shared++;
  let start = shared - Math.floor(width / 3);
  if (/[\udc00-\udfff]/.test(first.text[start] ?? "")) start--;
  return start > 0 ? lines.map(({ sign, text }) => ({ sign, text: `…${text.slice(start)}` })) : lines;
}

/** The lines of `own` beyond as many of each as `other` has. */
function surplus(own: string[], other: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of other) counts.set(line, (counts.get(line) ?? 0) + 1);
  return own.filter((line) => (counts.set(line, (counts.get(line) ?? 0) - 1).get(line) ?? 0) < 0);
}

function movedLines(before: string[], after: string[]): [gone: string[], added: string[]] {
  const changes = diffArrays(before, after, { maxEditLength: LONGEST_SEARCH });
  if (!changes)
    return [before.filter((line, at) => line !== after[at]), after.filter((line, at) => line !== before[at])];
  // A line that only moved is the same on both sides, so each says where it stands.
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
 * The lines, elements or members that only one of two values has. A set's elements come in any order, so those that
 * moved are shown, with their places, only where nothing else differs.
 */
export function diffValues(planned: Json, actual: Json, width: number): DiffLine[] {
  const before = linesOf(comparable(planned));
  const after = linesOf(comparable(actual));
  let [gone, added] = [surplus(before, after), surplus(after, before)];
  if (!gone.length && !added.length) [gone, added] = movedLines(before, after);
  const signed = (lines: string[], sign: DiffLine["sign"]): DiffLine[] =>
    lines.slice(0, SHOWN_LINES / 2).map((text) => ({ sign, text }));
  const shown = focused([...signed(gone, "-"), ...signed(added, "+")], width);
  const more = gone.length + added.length - shown.length;
  if (more) shown.push({ sign: " ", text: `and ${more} more` });
  return shown.map(({ sign, text }) => ({ sign, text: clipEnd(text, width) }));
}
