import { originalName } from "../api/conventions/copies.js";
import { interned, memoized } from "../model/text.js";
import { stemOf, wordsOf } from "../model/words.js";

/** Words that an attribute's name and its field's often differ by, such as `enable`, `seconds` or `config`. */
const FILLER = new Set(
  "enable enabled disable disabled is has in of unit set list config configuration ms sec second minute hour day kb mb gb gib byte".split(
    " ",
  ),
);

const coreOf: (name: string) => readonly string[] = memoized((name) =>
  wordsOf(originalName(name)).filter((word) => !FILLER.has(word)),
);
const coreStemOf: (name: string) => string = memoized((name) => interned(coreOf(name).join("")));

/** The index keys of a name. Names that share none cannot be similar, which cheaply rules out most fields. */
export const indexKeysOf: (name: string) => readonly string[] = memoized((name) => [
  ...new Set([coreStemOf(name), ...coreOf(name)].map((word) => interned(word.slice(0, 4)))),
]);

function negates(name: string): boolean {
  return wordsOf(name).some((word) => word === "disable" || word === "disabled");
}

/** Whether one name says "disable" and the other does not. */
export function isInverse(attribute: string, field: string): boolean {
  return negates(attribute) !== negates(field);
}

/** Whether a name has several words. Such a name seldom means two things in one body. */
export function isSpecific(name: string): boolean {
  return coreOf(name).length > 1;
}

export function shareAWord(one: string, other: string): boolean {
  return coreOf(one).some((word) => coreOf(other).includes(word));
}

function isSubset(words: readonly string[], others: readonly string[]): boolean {
  return words.every((word) => others.includes(word));
}

/** Whether `longer` is another form of the same word, as `allowed` is of `allow`. */
function isInflected(stem: string, longer: string): boolean {
  return stem.length > 3 && longer.length - stem.length <= 3 && longer.startsWith(stem);
}

/** Whether the attribute's name joins the field's with its parent's, as `log_level` does for `log.level`. */
function spansParent(attribute: string, field: string, parent: string): boolean {
  const [whole, own] = [coreOf(attribute), coreOf(field)];
  if (whole.length <= own.length) return false;
  if (!own.length) return coreStemOf(attribute) === coreStemOf(parent);
  return isSubset(own, whole) && whole.every((word) => own.includes(word) || coreOf(parent).includes(word));
}

export type NameFit = "same" | "alike" | "part" | "none";

/** How well a field's name fits an attribute's. `isContext` knows the words of the type and of the enclosing blocks. */
export function nameFit(
  attribute: string,
  field: string,
  parent: string,
  isContext: (word: string) => boolean,
): NameFit {
  if (stemOf(attribute) === stemOf(field)) return "same";
  if (spansParent(attribute, field, parent)) return "alike";
  const [own, other] = [coreOf(attribute), coreOf(field)];
  if (!own.length || !other.length)
    return !own.length && !other.length && /able/i.test(attribute) && /able/i.test(field) ? "alike" : "none";
  const [ownStem, otherStem] = [coreStemOf(attribute), coreStemOf(field)];
  if (ownStem === otherStem) return "alike";
  if (isSubset(own, other) || isSubset(other, own)) {
    const [bare, otherBare] = [own, other].map((words) =>
      words
        .filter((word) => !isContext(word))
        .sort()
        .join(),
    );
    return bare !== "" && bare === otherBare ? "alike" : "part";
  }
  return isInflected(ownStem, otherStem) || isInflected(otherStem, ownStem) ? "part" : "none";
}
