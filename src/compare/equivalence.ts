// Whether two values mean the same. There are three answers: the same, probably the same, and different.
import { LIMITS } from "../model/limits.js";
import {
  hasValueOrIsAbsent,
  is,
  isEmpty,
  isPrimitive,
  type ListValue,
  type ObjectValue,
  unmarked,
  type Value,
} from "../model/value.js";
import { compareDocuments } from "./document.js";
import { pairOff } from "./elements.js";
import { DIFFERENT, IDENTICAL, type Likeness, likeIn, NOTATIONS, overall } from "./likeness.js";
import { compareText } from "./text.js";

const HIDDEN = likeIn(NOTATIONS.hidden);

function compareLists(planned: ListValue, actual: ListValue): Likeness {
  if (!planned.partial && !actual.partial)
    return pairOff([...new Set(planned.items)], [...new Set(actual.items)], compare);
  const lost = !actual.partial && missingFrom(actual.items, planned.items).length > 0;
  const added = !planned.partial && missingFrom(planned.items, actual.items).length > 0;
  return lost || added ? DIFFERENT : HIDDEN;
}

function* compareEntries(planned: ObjectValue, actual: ObjectValue): Generator<Likeness> {
  for (const key of new Set([...planned.entries.keys(), ...actual.entries.keys()])) {
    const [own, other] = [planned.entries.get(key), actual.entries.get(key)];
    const isHidden = (own === undefined && planned.partial) || (other === undefined && actual.partial);
    yield isHidden ? HIDDEN : compare(own ?? null, other ?? null);
  }
}

/** Compares `actual` with `planned`. A value that is unknown or not logged never counts as different. */
export function compare(planned: Value, actual: Value): Likeness {
  const wanted = unmarked(planned);
  const got = unmarked(actual);
  if (!hasValueOrIsAbsent(wanted) || !hasValueOrIsAbsent(got)) return HIDDEN;
  if (wanted === got) return IDENTICAL;
  if (isEmpty(wanted) && isEmpty(got)) return likeIn(NOTATIONS.empty);
  if (isPrimitive(wanted) && isPrimitive(got) && wanted !== null && got !== null) {
    const [one, other] = [String(wanted), String(got)];
    return one === other ? likeIn(NOTATIONS.type) : (compareDocuments(one, other) ?? compareText(one, other));
  }
  if (is(wanted, "list") && is(got, "list")) return compareLists(wanted, got);
  return is(wanted, "object") && is(got, "object") ? overall(compareEntries(wanted, got)) : DIFFERENT;
}

/** Whether the two values are not known to differ. That prevents a finding, but does not confirm the value. */
export function mayBeSame(planned: Value, actual: Value): boolean {
  return compare(planned, actual).answer !== "different";
}

/** The items that have no counterpart among `others`. */
export function missingFrom(others: readonly Value[], items: readonly Value[]): Value[] {
  const exact = new Set(others);
  const unmatched = items.filter((item) => !exact.has(item));
  if (unmatched.length * others.length > LIMITS.setElements ** 2) return unmatched;
  return unmatched.filter((item) => !others.some((other) => mayBeSame(item, other)));
}

/** A secret that an API returns as stars or a placeholder. */
export function isMasked(value: Value): boolean {
  const text = unmarked(value);
  return (
    typeof text === "string" && /\*{3}|^[<[(]?(?:redacted|hidden|masked|sensitive)[>\])]?$|^x{5,}$|•{3}/i.test(text)
  );
}
