import { interned, memoized } from "./text.js";

function singular(word: string): string {
  if (word.length < 3 || !word.endsWith("s") || /(ss|us|is|^dns|^tls|^alias|^https)$/.test(word)) return word;
  if (word.endsWith("ies")) return `${word.slice(0, -3)}y`;
  return /(sses|xes|ches|shes|aliases|statuses)$/.test(word) ? word.slice(0, -2) : word.slice(0, -1);
}

/** A name's words, in lower case and singular, whatever its style: `IPRanges` and `ip_range` give the same. */
export const wordsOf: (name: string) => readonly string[] = memoized((name) =>
  (name.slice(0, 200).match(/[A-Z]+s?\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) =>
    interned(singular(word.toLowerCase())),
  ),
);

/** A name reduced to what all of its spellings share. */
export const stemOf: (name: string) => string = memoized((name) => interned(wordsOf(name).join("")));
