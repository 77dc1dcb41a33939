import { LIMITS } from "../model/limits.js";
import { DIFFERENT, type Likeness, likeIn, NOTATIONS, overall } from "./likeness.js";

/** Compares two lists: in order, or else by giving each element a counterpart of its own. */
export function pairOff<T>(
  items: readonly T[],
  others: readonly T[],
  compare: (one: T, other: T) => Likeness,
): Likeness {
  if (items.length !== others.length) return DIFFERENT;
  const inOrder = overall(items.map((item, index) => compare(item, others[index] as T)));
  if (inOrder.answer !== "different" || items.length < 2) return inOrder;
  const free = [...others];
  const parts = [likeIn(NOTATIONS.order)];
  // Comparing every pair is quadratic, so long lists are not compared, and then count as not known to differ.
  let tries = LIMITS.setElements ** 2;
  for (const item of items) {
    let at = free.indexOf(item);
    if (at < 0) at = free.findIndex((other) => --tries < 0 || compare(item, other).answer !== "different");
    if (tries < 0) return likeIn(NOTATIONS.order, NOTATIONS.hidden);
    if (at < 0) return DIFFERENT;
    parts.push(compare(item, free.splice(at, 1)[0] as T));
  }
  return overall(parts);
}
