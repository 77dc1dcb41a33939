import { partsOf, withoutKeys } from "../model/address.js";
import { detach } from "../model/text.js";
import { addToGap, type ChangesWithGap, type CoverageGap } from "./gaps.js";

/** A note names this many values. It counts the rest, and `--all` lists them. */
const MOST_NAMED_ATTRIBUTES = 3;

/** Counts values, and names the first few by their type and attribute. */
export class NamedValues {
  count = 0;
  private readonly names = new Set<string>();

  add(address: string, attribute: string, times = 1): void {
    this.count += times;
    if (this.names.size <= MOST_NAMED_ATTRIBUTES) this.names.add(`${partsOf(address).type}.${withoutKeys(attribute)}`);
  }

  get listed(): string {
    return `${[...this.names].slice(0, MOST_NAMED_ATTRIBUTES).join(", ")}${this.names.size > MOST_NAMED_ATTRIBUTES ? " and others" : ""}`;
  }
}

interface Change {
  unit: string | undefined;
  address: string;
  gap: CoverageGap | undefined;
  /** The attributes that are in doubt. */
  attributes: readonly string[];
  /** The latest run that made the change, and how many runs did. */
  run: number;
  times: number;
}

/** The changes that no response confirmed. A later plan may still confirm them. */
export class UncheckedChanges {
  count = 0;
  private readonly changes = new Map<string, Change>();

  add(change: Omit<Change, "times">): void {
    const { unit, address, gap, attributes } = change;
    const key = detach(`${unit} ${address} ${gap} ${attributes}`);
    this.changes.set(key, { ...change, address: detach(address), times: (this.changes.get(key)?.times ?? 0) + 1 });
    this.count++;
  }

  /** Removes the earlier changes that the plan of `run` does not show again, and returns their number. */
  settle(unit: string | undefined, run: number, isUnchanged: (address: string) => boolean): number {
    const before = this.count;
    for (const [key, change] of this.changes) {
      if (change.unit !== unit || change.run >= run || !isUnchanged(change.address)) continue;
      this.changes.delete(key);
      this.count -= change.times;
    }
    return before - this.count;
  }

  byGap(): Map<CoverageGap, ChangesWithGap> {
    const gaps = new Map<CoverageGap, ChangesWithGap>();
    for (const { gap, address, times } of this.changes.values())
      if (gap) gaps.set(gap, addToGap(gaps.get(gap), address, times));
    return gaps;
  }

  valuesInDoubt(): NamedValues {
    const values = new NamedValues();
    for (const { address, attributes, times } of this.changes.values())
      for (const attribute of attributes) values.add(address, attribute, times);
    return values;
  }
}
