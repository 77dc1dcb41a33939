import { sameSpelling } from "./spelling.js";
import { is, isEmpty, isPrimitive, isTold, unmarked, type Value } from "./value.js";

export { identical, isDistinctive } from "./value.js";

/** The items that have no equivalent among `others`. */
export function missingFrom(others: readonly Value[], items: readonly Value[]): Value[] {
  const exact = new Set(others);
  const unmatched = items.filter((item) => !exact.has(item));
  // Comparing every pair by meaning is quadratic, so very long lists are compared to the letter.
  if (unmatched.length * others.length > 250_000) return unmatched;
  return unmatched.filter((item) => !others.some((other) => equivalent(item, other)));
}

/**
 * Whether `actual` differs from `planned` in spelling at most: zero values for null, another order, a link for a name.
 * Whatever is unknown or unlogged on either side cannot be shown to differ.
 */
export function equivalent(planned: Value, actual: Value): boolean {
  const wanted = unmarked(planned);
  const got = unmarked(actual);
  if (wanted === got || !isTold(wanted) || !isTold(got)) return true;
  if (isEmpty(wanted) && isEmpty(got)) return true;
  if (isPrimitive(wanted) && isPrimitive(got))
    return wanted !== null && got !== null && sameSpelling(String(wanted), String(got));
  if (is(wanted, "list") && is(got, "list")) {
    if (!got.partial && missingFrom(got.items, wanted.items).length) return false;
    return (
      wanted.partial === true ||
      missingFrom(wanted.items, got.items).every((item) => wanted.items.some((own) => equivalent(own, item)))
    );
  }
  if (is(wanted, "object") && is(got, "object")) {
    const keys = new Set([...wanted.entries.keys(), ...got.entries.keys()]);
    return [...keys].every((key) => {
      const own = wanted.entries.get(key);
      const other = got.entries.get(key);
      if ((own === undefined && wanted.partial) || (other === undefined && got.partial)) return true;
      return equivalent(own ?? null, other ?? null);
    });
  }
  return false;
}

/** Of a set's elements: the planned ones that `actual` lacks, and the ones that it holds although the plan removed them. */
export function strayItems(planned: Value, prior: Value, actual: Value): { lost: Value[]; kept: Value[] } {
  if (!is(planned, "list") || !is(actual, "list")) return { lost: [], kept: [] };
  const removed = is(prior, "list") ? missingFrom(planned.items, prior.items) : [];
  const gone = missingFrom(actual.items, removed);
  return { lost: missingFrom(actual.items, planned.items), kept: removed.filter((item) => !gone.includes(item)) };
}

/** A secret that an API returns as stars or a placeholder. */
export function isMasked(value: Value): boolean {
  const text = unmarked(value);
  return (
    typeof text === "string" && /\*{3}|^[<[(]?(?:redacted|hidden|masked|sensitive)[>\])]?$|^x{5,}$|•{3}/i.test(text)
  );
}
