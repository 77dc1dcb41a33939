// Matches the elements of two lists by their values, since a set's elements come in any order and with other key names.

import { lastSegment } from "../model/text.js";
import { forEachLeaf, isDistinctive, type Primitive, type Value } from "../model/value.js";
import { stemOf } from "../model/words.js";
import { compareText } from "./text.js";

/** A value that more elements than this share is ignored, because it does not tell them apart. */
const MOST_ELEMENTS_PER_VALUE = 50;

/** The key under which a value is compared: in lower case, and for a link only its last segment. */
export function valueKey(leaf: Primitive): string {
  const text = String(leaf).toLowerCase();
  return text.includes("/") && /^[a-z/]/.test(text) ? lastSegment(text) : text;
}

/** An element's values, each with the stems of the keys that hold it. */
export class Leaves extends Map<string, { stems: string[]; weight: number }> {
  /** The values of the element's keys that are called `name`. */
  readonly names: string[] = [];

  addValue(value: Value, name = "", weight = 1): this {
    forEachLeaf(value, (leaf, own) => this.addLeaf(leaf, own, weight), name);
    return this;
  }

  addLeaf(leaf: Primitive, name: string, weight = 1): void {
    if (leaf === null || leaf === "") return;
    const key = valueKey(leaf);
    const stem = stemOf(name);
    const known = this.get(key);
    if (stem === "name" && !this.names.includes(key)) this.names.push(key);
    if (!known) this.set(key, { stems: [stem], weight });
    else {
      known.weight = Math.max(known.weight, weight);
      if (!known.stems.includes(stem)) known.stems.push(stem);
    }
  }
}

/** Weighs a value that two elements share. A name counts most, and a zero value least. */
function weightOf(key: string, stems: readonly string[], others: readonly string[]): number {
  const isAlike = stems.some((stem) => others.some((other) => other.includes(stem) || stem.includes(other)));
  if (isAlike && stems.includes("name")) return 6;
  if (key === "false" || key === "0") return isAlike ? 0.5 : 0;
  return (isAlike ? 2 : 0) + (isDistinctive(key) ? 1 : 0);
}

/** Whether each element has exactly one name, and the two names differ. */
export function areNamedApart({ names }: Leaves, { names: others }: Leaves): boolean {
  return (
    names.length === 1 && others.length === 1 && compareText(names[0] ?? "", others[0] ?? "").answer === "different"
  );
}

/** How much two elements have in common. */
export function agreement(own: Leaves, other: Leaves): number {
  let score = 0;
  own.forEach(({ stems, weight }, key) => {
    const shared = other.get(key);
    if (shared) score += weight * weightOf(key, stems, shared.stems);
  });
  // The fraction breaks ties in favour of the smaller element, so that a block beats an object that encloses it.
  return score && !areNamedApart(own, other) ? score + 1 / (10 + other.size) : 0;
}

interface ScoredPair {
  own: number;
  other: number;
  score: number;
}

function scoredPairs(
  own: readonly (Leaves | undefined)[],
  others: readonly (Leaves | undefined)[],
  least: number,
): ScoredPair[] {
  const holders = new Map<string, number[]>();
  others.forEach((leaves, index) => {
    for (const key of leaves?.keys() ?? []) if (!holders.get(key)?.push(index)) holders.set(key, [index]);
  });
  return own.flatMap((leaves, index) => {
    if (!leaves) return [];
    const sharing = [...leaves.keys()]
      .map((key) => holders.get(key) ?? [])
      .filter(({ length }) => length <= MOST_ELEMENTS_PER_VALUE);
    return [...new Set(sharing.flat())]
      .map((other) => ({ own: index, other, score: agreement(leaves, others[other] ?? new Leaves()) }))
      .filter(({ score }) => score >= least);
  });
}

/** The best pair for each element of one side, or `undefined` where two are equally good. `pairs` must be sorted. */
function bestOf(pairs: readonly ScoredPair[], side: "own" | "other"): Map<number, ScoredPair | undefined> {
  const best = new Map<number, ScoredPair | undefined>();
  for (const pair of pairs) {
    if (!best.has(pair[side])) best.set(pair[side], pair);
    else if (best.get(pair[side])?.score === pair.score) best.set(pair[side], undefined);
  }
  return best;
}

/**
 * For each element of `own`, the index of its match in `others`, or -1. The two must be each other's only best match.
 */
export function align(
  own: readonly (Leaves | undefined)[],
  others: readonly (Leaves | undefined)[],
  least: number,
): number[] {
  const matched = Array.from(own, () => -1);
  const taken = new Set<number>();
  let pairs = scoredPairs(own, others, least).sort((one, other) => other.score - one.score);
  // Clear pairs are taken first. That may leave a single choice for an element that was ambiguous before.
  for (let before = -1; before < taken.size; ) {
    before = taken.size;
    pairs = pairs.filter((pair) => matched[pair.own] === -1 && !taken.has(pair.other));
    const ofOthers = bestOf(pairs, "other");
    for (const pair of bestOf(pairs, "own").values()) {
      if (!pair || ofOthers.get(pair.other) !== pair) continue;
      matched[pair.own] = pair.other;
      taken.add(pair.other);
    }
  }
  return matched;
}
