// Checks whether a difference in what was sent also appears in what the API returned afterwards.
import { isPrimitive, type Json } from "../model/value.js";
import { stemOf } from "../model/words.js";
import { treeOf } from "./call.js";
import { type Both, onBoth, otherSide, RUN_SIDES } from "./difference.js";
import { forEachLeafAt, type LeafChange, ROOT } from "./leaves.js";
import { ordersIn } from "./order.js";
import type { RecordedResponse } from "./outcomes.js";

/** A shorter value may appear in an unrelated field by chance. */
const SHORTEST_DISTINCTIVE = 6;

/** What one run read back after a write. */
class ReadBackState {
  readonly trees: Json[];
  readonly values: Set<string>;
  private readonly byName = new Map<string, Map<string, number>>();

  constructor(responses: readonly RecordedResponse[]) {
    this.trees = responses.map(({ body }) => treeOf(body) ?? null);
    this.values = new Set(responses.flatMap(({ headers }) => headers));
    for (const tree of this.trees)
      forEachLeafAt(tree, ROOT, (leaf, { name }) => {
        if (leaf === null || !isPrimitive(leaf)) return;
        const counts = this.under(name);
        this.byName.set(stemOf(name), counts.set(String(leaf), (counts.get(String(leaf)) ?? 0) + 1));
        this.values.add(String(leaf));
      });
  }

  /**
   * Whether both runs' responses have a field in common. A missing value means nothing if they describe different
   * things.
   */
  sharesNameWith(other: ReadBackState): boolean {
    return [...this.byName.keys()].some((name) => other.byName.has(name));
  }

  /** How often each value occurs in fields of this name, however the name is spelled. */
  under(name: string): Map<string, number> {
    return this.byName.get(stemOf(name)) ?? new Map();
  }
}

function isReadBack(change: LeafChange, states: Both<ReadBackState>): boolean {
  const counts = onBoth((side) => states[side].under(change.name));
  // The API may normalise a value or fill in a default, so the field's only value need not be the one that was sent.
  if (RUN_SIDES.every((side) => counts[side].size === 1))
    return [...counts.before.keys()][0] !== [...counts.after.keys()][0];
  return RUN_SIDES.some((side) => {
    const [sent, other] = [change[side], otherSide(side)];
    if (sent === undefined || !isPrimitive(sent)) return false;
    const text = String(sent);
    if (counts[side].has(text)) return (counts[side].get(text) ?? 0) > (counts[other].get(text) ?? 0);
    return text.length >= SHORTEST_DISTINCTIVE && states[side].values.has(text) && !states[other].values.has(text);
  });
}

/**
 * Marks the changes that also differ in the responses, and marks a reordering as noise if the API does not keep the
 * order.
 */
export function withReadBack(changes: LeafChange[], responses: Both<readonly RecordedResponse[]>): LeafChange[] {
  if (changes.every(({ noise }) => noise) || RUN_SIDES.some((side) => !responses[side].length)) return changes;
  const states = onBoth((side) => new ReadBackState(responses[side]));
  const areComparable = states.before.sharesNameWith(states.after);
  const trees = onBoth((side) => states[side].trees);
  return changes.map((change) => {
    if (change.noise) return change;
    if (!change.reordering) return { ...change, isReadBack: areComparable && isReadBack(change, states) };
    const orders = ordersIn(trees, change.reordering.swaps);
    if (orders.every(({ before, after }) => before === false || after === false)) return { ...change, noise: "order" };
    return { ...change, isReadBack: orders.some(({ before, after }) => before && after) };
  });
}
