// Two resources that manage one field undo each other. An equal value on another object is no sign of that.
import { type Neighbour, type PlannedChange, valuesOf } from "../../model/change.js";
import { nameOf, valueAt } from "../../model/path.js";
import type { Edit, ReviewedEdit } from "../../model/review.js";
import { containsWhole } from "../../model/text.js";
import { is, isEmpty, isPrimitive, unmarked, type Value } from "../../model/value.js";
import { rareTextsOf } from "../trace/finder.js";

/** An id, the parts that it is made of, and the ids that it extends. */
function partsOfId({ id = "" }: Neighbour): string[] {
  const extended = [...id.slice(0, 500).matchAll(/[,|:/_]/g)].map(({ index }) => id.slice(0, index));
  return [id, ...extended, ...id.split(/[,|]/), ...id.split(/[,|:/=]/)];
}

/** The resources of a unit, by what they point at. */
export class Neighbourhood {
  private readonly byValue = new Map<string, Set<Neighbour>>();

  constructor(neighbours: Iterable<Neighbour>) {
    for (const neighbour of neighbours) {
      for (const value of [...valuesOf(neighbour), ...partsOfId(neighbour)])
        this.byValue.set(value, (this.byValue.get(value) ?? new Set()).add(neighbour));
    }
  }

  rivalFor(edit: Edit, { address, prior }: PlannedChange, id: string | undefined): ReviewedEdit["rival"] {
    // A resource that has no id is a list of what its parent has, and is known by that parent.
    const names =
      id === undefined && is(prior, "object")
        ? [...prior.entries.values()]
        : [id, valueAt(prior, ["arn"]), valueAt(prior, ["name"])];
    const keys = names.filter((key): key is string => typeof key === "string" && key !== "" && key !== edit.stored);
    const pointing = keys.flatMap((key) => [...(this.byValue.get(key) ?? [])]);
    const rival = pointing.find(
      (other) => other.address !== address && takenAway(edit).some((texts) => owns(other, texts, keys)),
    );
    return rival && { ...rival, sharesId: id !== undefined && rival.id === id };
  }

  /** Those that have the same id, and so may be the same object. */
  twinsOf(address: string, id: string): Neighbour[] {
    return [...(this.byValue.get(id) ?? [])].filter((other) => other.id === id && other.address !== address);
  }
}

/** For each thing that an edit removes or overwrites, the texts that its owner must have. */
function takenAway({ path, stored, planned, removed }: Edit): string[][] {
  const value: Value = unmarked(stored);
  if (is(value, "list")) return removed.map(rareTextsOf);
  if (!isPrimitive(value) || isEmpty(value)) return [];
  const last = path.at(-1) ?? "";
  return [typeof last === "object" && isEmpty(planned) ? [nameOf(last)] : rareTextsOf(value)];
}

function owns(other: Neighbour, texts: readonly string[], keys: readonly string[]): boolean {
  const own = texts.filter((text) => !keys.includes(text));
  return own.length > 0 && own.every((text) => valuesOf(other).includes(text) || containsWhole(other.id ?? "", text));
}
