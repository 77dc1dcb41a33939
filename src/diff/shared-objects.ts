// Resources that share an object each read it, change their part and write it all back, so the rest of a body depends
// on who came first.
import type { Body } from "../model/exchange.js";
import { type Json, stringify } from "../model/value.js";
import { type Call, objectPathOf, treeOf } from "./call.js";
import { type Both, onBoth, otherSide, SIDES } from "./difference.js";
import { forEachLeafAt, type LeafChange, type Place, ROOT } from "./leaves.js";
import { ordersIn } from "./order.js";
import type { Recording } from "./recording.js";

function factOf({ element, name }: Place, leaf: Json): string {
  return `${element}\n${name}\n${stringify(leaf)}`;
}

/** Each leaf of a body, with the label of the element that it is in. */
function factsOf(body: Body): Map<string, string> {
  const facts = new Map<string, string>();
  forEachLeafAt(treeOf(body) ?? null, ROOT, (leaf, place) => facts.set(factOf(place, leaf), place.element));
  return facts;
}

/** The objects of one run that more than one resource writes to. */
export class SharedObjects {
  private readonly paths = new Set<string>();

  constructor(private readonly run: Recording) {
    const writers = new Map<string, Call>();
    for (const call of run.writes.values()) {
      const object = objectPathOf(call);
      const other = writers.get(object);
      if (other && (!call.address || other.address !== call.address)) this.paths.add(object);
      writers.set(object, call);
    }
  }

  /** The shared object as it had last been read, if this is a write to one. */
  basisOf(call: Call): Body | undefined {
    const object = objectPathOf(call);
    // Where many resources post to one path, it is a collection's, or that of a whole API.
    if (!this.paths.has(object) || (call.method === "POST" && object === call.path)) return undefined;
    return this.run.readings.before(object, call.line);
  }

  /** What a write to a shared object sets anew, and the elements that it removes. */
  ownPartOf(call: Call): string | undefined {
    const basis = this.basisOf(call);
    if (!basis) return undefined;
    const [read, written] = [factsOf(basis), factsOf(call.body)];
    const kept = new Set(written.values());
    const fresh = [...written.keys()].filter((fact) => !read.has(fact));
    const removed = [...new Set(read.values())].filter((element) => !kept.has(element));
    return [objectPathOf(call), ...fresh.sort(), ...removed.sort()].join("\n");
  }
}

/** Marks as noise each change in which both runs only wrote back what they had read. */
export function withoutCarriedOver(changes: LeafChange[], bases: Both<Body>): LeafChange[] {
  const read = onBoth((side) => factsOf(bases[side]));
  const isCarried = (change: LeafChange): boolean => {
    if (change.reordering)
      return ordersIn(
        onBoth((side) => [treeOf(bases[side]) ?? null]),
        change.reordering.swaps,
      ).every(({ before, after }) => (before || after) && before !== false && after !== false);
    return SIDES.every((side) => {
      const own = change[side];
      if (own !== undefined) return read[side].has(factOf(change, own));
      return !read[side].has(factOf(change, change[otherSide(side)] ?? null));
    });
  };
  return changes.map((change) => (!change.noise && isCarried(change) ? { ...change, noise: "carried" } : change));
}
