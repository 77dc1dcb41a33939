import { documentOf } from "../model/spelling.js";
import { isPrimitive, type Json, stringify } from "../model/value.js";
import { clipEnd } from "./layout.js";

export interface DiffLine {
  sign: "-" | "+" | " ";
  text: string;
}

const MOST_LINES = 12;

/** Text that is a JSON document is compared as one. */
function comparable(value: Json): Json {
  return (typeof value === "string" ? documentOf(value) : undefined) ?? value;
}

function linesOf(value: Json, path = "", depth = 0): string[] {
  if (typeof value === "string" && !path) return value.split("\n");
  if (isPrimitive(value) || depth > 20 || !Object.keys(value).length)
    return [path ? `${path}: ${stringify(value)}` : stringify(value)];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, member]) => linesOf(member, path ? `${path}.${key}` : key, depth + 1));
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
  const start = shared - Math.floor(width / 3);
  return start > 0 ? lines.map(({ sign, text }) => ({ sign, text: `…${text.slice(start)}` })) : lines;
}

/** The lines, elements or members that only one of two values has. */
export function diffValues(planned: Json, actual: Json, width: number): DiffLine[] {
  const before = linesOf(comparable(planned));
  const after = linesOf(comparable(actual));
  const only = (own: string[], other: Set<string>, sign: DiffLine["sign"]): DiffLine[] =>
    own.filter((text) => !other.has(text)).map((text) => ({ sign, text }));
  const gone = only(before, new Set(after), "-");
  const added = only(after, new Set(before), "+");
  const shown = focused([...gone.slice(0, MOST_LINES / 2), ...added.slice(0, MOST_LINES / 2)], width);
  const more = gone.length + added.length - shown.length;
  if (more) shown.push({ sign: " ", text: `and ${more} more` });
  return shown.map(({ sign, text }) => ({ sign, text: clipEnd(text, width) }));
}
