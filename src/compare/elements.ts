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
  for (const item of items) {
    let at = free.indexOf(item);
    // Comparing every pair by meaning is quadratic, so very long lists are compared to the letter.
    if (at < 0 && items.length <= LIMITS.setElements)
      at = free.findIndex((other) => compare(item, other).answer !== "different");
    if (at < 0) return DIFFERENT;
    parts.push(compare(item, free.splice(at, 1)[0] as T));
  }
  return overall(parts);
}
