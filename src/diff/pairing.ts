import { type Both, onBoth, RUN_SIDES, type RunSide } from "./difference.js";

export interface MatchedPair<Item, Match> extends Both<Item> {
  match: Match;
}

/** Items are compared with each other in blocks of this size, which keeps the running time linear. */
const PAIRING_BLOCK_SIZE = 16;

/** Groups both sides' items by key, and returns the groups that have both sides. An item with no key is left out. */
function groupsOf<Item>(
  items: Both<Iterable<Item>>,
  keyOf: (item: Item, side: RunSide) => string | undefined,
): Both<Item[]>[] {
  const groups = new Map<string, Both<Item[]>>();
  for (const side of RUN_SIDES) {
    for (const item of items[side]) {
      const key = keyOf(item, side);
      if (key === undefined) continue;
      const group = groups.get(key) ?? { before: [], after: [] };
      group[side].push(item);
      groups.set(key, group);
    }
  }
  return [...groups.values()].filter(({ before, after }) => before.length && after.length);
}

/** Pairs the items of two sides in rounds, from the strictest test to the most lenient. */
export class Pairing<Item extends object, Match extends { distance: number }> {
  readonly pairs: MatchedPair<Item, Match>[] = [];
  readonly unpaired: Both<Set<Item>>;

  /** `featuresOf` lists an item's features, which are used to find similar items in a large group. */
  constructor(
    items: Both<Iterable<Item>>,
    private readonly featuresOf: (item: Item, side: RunSide) => string[],
  ) {
    this.unpaired = onBoth((side) => new Set(items[side]));
  }

  /** Pairs items that have the same key and that `match` accepts, closest matches first. */
  round(
    keyOf: (item: Item, side: RunSide) => string | undefined,
    match: (items: Both<Item>) => Match | undefined,
  ): void {
    for (const group of groupsOf(this.unpaired, keyOf)) {
      if (group.before.length * group.after.length <= PAIRING_BLOCK_SIZE * PAIRING_BLOCK_SIZE)
        this.pairNearest(group, match);
      else this.pairMany(group, match);
    }
  }

  private pairMany(group: Both<Item[]>, match: (items: Both<Item>) => Match | undefined): void {
    const features = new Map<Item, string[]>();
    const counts = onBoth((side) => {
      const count = new Map<string, number>();
      for (const item of group[side]) {
        const own = [...new Set(this.featuresOf(item, side))].sort();
        features.set(item, own);
        for (const feature of own) count.set(feature, (count.get(feature) ?? 0) + 1);
      }
      return count;
    });
    const holders = (feature: string): number => (counts.before.get(feature) ?? 0) * (counts.after.get(feature) ?? 0);
    const sharedBy = (item: Item): string[] => features.get(item)?.filter(holders) ?? [];
    const rarestOf = (item: Item): string | undefined =>
      sharedBy(item).sort((one, other) => holders(one) - holders(other))[0];
    for (const keyOf of [(item: Item) => sharedBy(item).join("\n"), rarestOf, () => ""]) {
      const left = onBoth((side) => group[side].filter((item) => this.unpaired[side].has(item)));
      for (const alike of groupsOf(left, keyOf)) {
        for (let at = 0; at < Math.min(alike.before.length, alike.after.length); at += PAIRING_BLOCK_SIZE)
          this.pairNearest(
            onBoth((side) => alike[side].slice(at, at + PAIRING_BLOCK_SIZE)),
            match,
          );
      }
    }
  }

  private pairNearest(block: Both<Item[]>, match: (items: Both<Item>) => Match | undefined): void {
    const candidates: MatchedPair<Item, Match>[] = [];
    for (const before of block.before) {
      for (const after of block.after) {
        const found = this.unpaired.after.has(after) ? match({ before, after }) : undefined;
        if (!found) continue;
        if (found.distance > 0) candidates.push({ before, after, match: found });
        else if (this.take({ before, after, match: found })) break;
      }
    }
    for (const pair of candidates.sort((one, other) => one.match.distance - other.match.distance)) this.take(pair);
  }

  private take(pair: MatchedPair<Item, Match>): boolean {
    if (!RUN_SIDES.every((side) => this.unpaired[side].has(pair[side]))) return false;
    for (const side of RUN_SIDES) this.unpaired[side].delete(pair[side]);
    this.pairs.push(pair);
    return true;
  }
}
