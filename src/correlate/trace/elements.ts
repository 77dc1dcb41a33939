import { isDistinctive } from "../../model/equivalence.js";
import { LIMITS } from "../../model/limits.js";
import { sameSpelling } from "../../model/spelling.js";
import { lastSegment } from "../../model/text.js";
import { forEachLeaf, type Value } from "../../model/value.js";
import { stemOf } from "../../model/words.js";

/** An element's values, each with the stems of the names that it stands under. */
type Leaves = Map<string, Set<string>>;

export function leavesOf(element: Value): Leaves {
  const leaves: Leaves = new Map();
  forEachLeaf(element, (leaf, name) => {
    if (leaf === null || leaf === "") return;
    const text = String(leaf).toLowerCase();
    const key = text.includes("/") && /^[a-z/]/.test(text) ? lastSegment(text) : text;
    leaves.set(key, (leaves.get(key) ?? new Set<string>()).add(stemOf(name)));
  });
  return leaves;
}

function nameIn(leaves: Leaves): string[] {
  return [...leaves].filter(([, names]) => names.has("name")).map(([text]) => text);
}

/** How much two elements have in common. A shared name counts most, and a shared zero value least. */
function agreement(own: Leaves, other: Leaves): number {
  let score = 0;
  for (const [text, names] of own) {
    const others = other.get(text);
    if (!others) continue;
    const sameName = [...names].some((name) =>
      [...others].some((field) => field.includes(name) || name.includes(field)),
    );
    if (names.has("name") && sameName) score += 6;
    else if (text === "false" || text === "0") score += sameName ? 0.5 : 0;
    else score += (sameName ? 2 : 0) + (isDistinctive(text) ? 1 : 0);
  }
  const [names, otherNames] = [nameIn(own), nameIn(other)];
  const renamed = names.length === 1 && otherNames.length === 1 && !sameSpelling(names[0] ?? "", otherNames[0] ?? "");
  // Of an element and an object that encloses it, the smaller is the better match.
  return renamed || !score ? 0 : score + 1 / (10 + other.size);
}

/** For each of `own`, the index of the one among `others` that fits it best and that nothing fits better; else -1. */
export function align(own: readonly Value[], others: readonly Value[], least: number): number[] {
  if (own.length > LIMITS.setElements || others.length > LIMITS.setElements) return own.map(() => -1);
  const otherLeaves = others.map(leavesOf);
  const scores = own.map(leavesOf).map((leaves) => otherLeaves.map((other) => agreement(leaves, other)));
  const matched = own.map(() => -1);
  const taken = new Set<number>();
  // Sure pairs go first, which may leave a single choice for an element that a changed value made ambiguous.
  for (let progress = true; progress; ) {
    progress = false;
    for (const [row, ofRow] of scores.entries()) {
      if (matched[row] !== -1) continue;
      const free = ofRow.map((score, column) => (taken.has(column) ? -1 : score));
      const best = Math.max(...free);
      const column = free.indexOf(best);
      if (best < least || column !== free.lastIndexOf(best)) continue;
      if (scores.some((rival, other) => other !== row && matched[other] === -1 && (rival[column] ?? 0) >= best))
        continue;
      matched[row] = column;
      taken.add(column);
      progress = true;
    }
  }
  return matched;
}
