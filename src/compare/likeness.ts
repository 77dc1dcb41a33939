/** A kind of formatting difference, such as letter case, with which two values may still mean the same. */
export interface Notation {
  /** Completes "they differ only in ...". */
  name: string;
  /**
   * The values mean the same for every attribute. If false, the difference matters for some attributes, as letter case
   * does.
   */
  sure: boolean;
}

/** Whether two values mean the same, and in which notations they differ. */
export interface Likeness {
  answer: "same" | "probably" | "different";
  notations: readonly Notation[];
}

export const IDENTICAL: Likeness = { answer: "same", notations: [] };
export const DIFFERENT: Likeness = { answer: "different", notations: [] };

export function likeIn(...notations: Notation[]): Likeness {
  return { answer: notations.every(({ sure }) => sure) ? "same" : "probably", notations };
}

/** Combines the likenesses of the parts of two values. */
export function overall(parts: Iterable<Likeness>): Likeness {
  const notations = new Set<Notation>();
  for (const part of parts) {
    if (part.answer === "different") return DIFFERENT;
    for (const notation of part.notations) notations.add(notation);
  }
  return notations.size ? likeIn(...notations) : IDENTICAL;
}

export function describeNotations({ notations }: Likeness): string {
  const names = notations.map(({ name }) => name);
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : (names[0] ?? "nothing");
}

const sure = (name: string): Notation => ({ name, sure: true });
const guess = (name: string): Notation => ({ name, sure: false });

export const NOTATIONS = {
  empty: sure("empty versus null"),
  type: sure("type (string versus number or boolean)"),
  unit: sure("the way a quantity is written"),
  instant: sure("the way a time is written"),
  link: sure("short name versus full name"),
  network: sure("the way a protocol, a port or an address is written"),
  encoding: sure("encoding"),
  json: sure("JSON formatting"),
  space: guess("white space"),
  quotes: guess("quotes"),
  ending: guess("a trailing dot or slash"),
  case: guess("letter case"),
  separators: guess("the separators between words"),
  completion: guess("a part that only the longer value has"),
  order: guess("the order of their elements"),
  defaults: guess("keys that were added to the document"),
  hidden: guess("parts that the log does not show"),
} as const;
