// When resources share an API object, each reads it, changes its own part and writes all of it back. The rest of the
// body therefore depends on which resource went first.
import type { Body } from "../model/exchange.js";
import { type Json, stringify } from "../model/value.js";
import { objectPathOf, type RecordedCall, treeOf } from "./call.js";
import { type Both, onBoth, otherSide, RUN_SIDES } from "./difference.js";
import { forEachLeafAt, type LeafChange, type LeafLocation, ROOT } from "./leaves.js";
import { ordersIn } from "./order.js";
import type { Recording } from "./recording.js";

function leafKeyOf({ element, name }: LeafLocation, leaf: Json): string {
  return `${element}\n${name}\n${stringify(leaf)}`;
}

/** Maps a key for each leaf of a body to the label of the list element that contains the leaf. */
function leafKeysOf(body: Body): Map<string, string> {
  const facts = new Map<string, string>();
  forEachLeafAt(treeOf(body) ?? null, ROOT, (leaf, place) => facts.set(leafKeyOf(place, leaf), place.element));
  return facts;
}

/** The objects of one run that more than one resource writes to. */
export class SharedObjects {
  private readonly paths = new Set<string>();

  constructor(private readonly run: Recording) {
    const writers = new Map<string, RecordedCall>();
    for (const call of run.writes.values()) {
      const object = objectPathOf(call);
      const other = writers.get(object);
      if (other && (!call.address || other.address !== call.address)) this.paths.add(object);
      writers.set(object, call);
    }
  }

  /** If the call writes to a shared object, returns the object as it was last read. */
  basisOf(call: RecordedCall): Body | undefined {
    const object = objectPathOf(call);
    // A path that many resources POST to is a collection or a whole API's endpoint, not a shared object.
    if (!this.paths.has(object) || (call.method === "POST" && object === call.path)) return undefined;
    return this.run.readings.before(object, call.line);
  }

  /** A key for the values that a write to a shared object changes, and the elements that it removes. */
  ownPartOf(call: RecordedCall): string | undefined {
    const basis = this.basisOf(call);
    if (!basis) return undefined;
    const [read, written] = [leafKeysOf(basis), leafKeysOf(call.body)];
    const kept = new Set(written.values());
    const fresh = [...written.keys()].filter((fact) => !read.has(fact));
    const removed = [...new Set(read.values())].filter((element) => !kept.has(element));
    return [objectPathOf(call), ...fresh.sort(), ...removed.sort()].join("\n");
  }
}

/** Marks as noise each change in which both runs only wrote back what they had read. */
export function withoutCarriedOver(changes: LeafChange[], bases: Both<Body>): LeafChange[] {
  const read = onBoth((side) => leafKeysOf(bases[side]));
  const isCarried = (change: LeafChange): boolean => {
    if (change.reordering)
      return ordersIn(
        onBoth((side) => [treeOf(bases[side]) ?? null]),
        change.reordering.swaps,
      ).every(({ before, after }) => (before || after) && before !== false && after !== false);
    return RUN_SIDES.every((side) => {
      const own = change[side];
      if (own !== undefined) return read[side].has(leafKeyOf(change, own));
      return !read[side].has(leafKeyOf(change, change[otherSide(side)] ?? null));
    });
  };
  return changes.map((change) => (!change.noise && isCarried(change) ? { ...change, noise: "carried" } : change));
}
