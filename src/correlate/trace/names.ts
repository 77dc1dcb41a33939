import { interned, memoized } from "../../model/text.js";
import { Fit } from "../../model/trace.js";
import { stemOf, wordsOf } from "../../model/words.js";

/** Words that one side of a name often has and the other lacks: a switch's verb, a unit, a container's kind. */
const FILLER = new Set(
  "enable enabled disable disabled is has in of sec second unit set list config configuration".split(" "),
);

const coreOf: (name: string) => readonly string[] = memoized((name) =>
  wordsOf(name).filter((word) => !FILLER.has(word)),
);
const coreStemOf: (name: string) => string = memoized((name) => interned(coreOf(name).join("")));

function bitOf(word: string): number {
  return 1 << ((word.charCodeAt(0) * 7 + (word.charCodeAt(1) || 0)) % 30);
}

/** Two names whose signatures share no bit cannot fit, which rules out most of a body's fields at little cost. */
export const signatureOf: (name: string) => number = memoized((name) =>
  coreOf(name).length
    ? [stemOf(name), coreStemOf(name), ...coreOf(name)].reduce((bits, word) => bits | bitOf(word), 0)
    : 2 ** 30 - 1,
);

function negates(name: string): boolean {
  return wordsOf(name).some((word) => word === "disable" || word === "disabled");
}

/** Whether one name says "disable" and the other does not. */
export function isInverse(attribute: string, field: string): boolean {
  return negates(attribute) !== negates(field);
}

function without(words: readonly string[], context: ReadonlySet<string>): string {
  let stem = "";
  for (const word of words) if (!context.has(word)) stem += word;
  return stem;
}

function isSubset(words: readonly string[], others: readonly string[]): boolean {
  return words.every((word) => others.includes(word));
}

/** Whether `longer` is another form of the same word, as `allowed` is of `allow`. */
function isInflected(stem: string, longer: string): boolean {
  return stem.length > 3 && longer.length - stem.length <= 3 && longer.startsWith(stem);
}

/** Whether the attribute's name is the field's with words of its parent's, as `log_level` is `logging.log.level`. */
export function spansParent(attribute: string, field: string, parent: string): boolean {
  const whole = coreOf(attribute);
  const own = coreOf(field);
  if (whole.length <= own.length) return false;
  const outer = coreOf(parent);
  if (!own.length) return coreStemOf(attribute) === coreStemOf(parent);
  return isSubset(own, whole) && whole.every((word) => own.includes(word) || outer.includes(word));
}

/** How well a field's name fits an attribute's. `context` holds the words of the type and of the enclosing blocks. */
export function nameFit(attribute: string, field: string, context: ReadonlySet<string>): Fit {
  if (stemOf(attribute) === stemOf(field)) return Fit.exact;
  const own = coreOf(attribute);
  const other = coreOf(field);
  if (!own.length || !other.length)
    return !own.length && !other.length && /able/i.test(attribute) && /able/i.test(field) ? Fit.near : Fit.none;
  const ownStem = coreStemOf(attribute);
  const otherStem = coreStemOf(field);
  if (ownStem === otherStem) return Fit.near;
  if (own.length <= other.length ? isSubset(own, other) : isSubset(other, own)) {
    const bare = without(own, context);
    return bare !== "" && bare === without(other, context) ? Fit.near : Fit.loose;
  }
  return isInflected(ownStem, otherStem) || isInflected(otherStem, ownStem) ? Fit.loose : Fit.none;
}
