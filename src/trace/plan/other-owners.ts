// Two resources that manage one field undo each other. An equal value on another object is no sign of that.
import { type OtherResource, type PlannedChange, valuesOf } from "../../model/change.js";
import { nameOf, valueAt } from "../../model/path.js";
import type { Edit, EditTrace } from "../../model/review.js";
import { containsWhole } from "../../model/text.js";
import { is, isEmpty, isPrimitive, unmarked, type Value } from "../../model/value.js";
import { rareTextsOf } from "../finder.js";

/** An id, the parts that it is made of, and the ids that it extends. */
function partsOfId({ id = "" }: OtherResource): string[] {
  const extended = [...id.slice(0, 500).matchAll(/[,|:/_]/g)].map(({ index }) => id.slice(0, index));
  return [id, ...extended, ...id.split(/[,|]/), ...id.split(/[,|:/=]/)];
}

/** The runs of letters and digits in a text. A text that holds another whole has all of its words. */
function wordsIn(text: string): string[] {
  return text.match(/[a-z\d]+/gi) ?? [];
}

type Index = Map<string, Set<OtherResource>>;

const NO_RESOURCES: ReadonlySet<OtherResource> = new Set();

function indexBy(otherResources: readonly OtherResource[], keysOf: (resource: OtherResource) => string[]): Index {
  const index: Index = new Map();
  for (const resource of otherResources)
    for (const key of keysOf(resource)) index.set(key, (index.get(key) ?? new Set()).add(resource));
  return index;
}

/** Above this many resources with one value, such as a common `name`, they are narrowed by an index before any is tried. */
const MOST_TRIED = 16;

/** The resources of a unit, by what they point at. */
export class OwnerIndex {
  private readonly byValue: Index;
  private byWord: Index | undefined;

  constructor(private readonly otherResources: readonly OtherResource[]) {
    this.byValue = indexBy(otherResources, (resource) => [...valuesOf(resource), ...partsOfId(resource)]);
  }

  otherOwnerOf(edit: Edit, { address, prior }: PlannedChange, id: string | undefined): EditTrace["otherOwner"] {
    // A resource that has no id is a list of what its parent has, and is known by that parent.
    const names =
      id === undefined && is(prior, "object")
        ? [...prior.entries.values()]
        : [id, valueAt(prior, ["arn"]), valueAt(prior, ["name"])];
    const keys = names.filter((key): key is string => typeof key === "string" && key !== "" && key !== edit.stored);
    const taken = takenAway(edit)
      .map((texts) => texts.filter((text) => !keys.includes(text)))
      .filter((texts) => texts.length);
    for (const key of keys) {
      const pointing = this.byValue.get(key) ?? NO_RESOURCES;
      for (const texts of taken)
        for (const other of this.candidates(pointing, texts))
          if (other.address !== address && pointing.has(other) && owns(other, texts))
            return { ...other, sharesId: id !== undefined && other.id === id };
    }
    return undefined;
  }

  /** The smallest set that is sure to hold each of `pointing` that owns `texts`. */
  private candidates(pointing: ReadonlySet<OtherResource>, texts: readonly string[]): ReadonlySet<OtherResource> {
    if (pointing.size <= MOST_TRIED) return pointing;
    this.byWord ??= indexBy(this.otherResources, (other) => [...valuesOf(other), other.id ?? ""].flatMap(wordsIn));
    let fewest = pointing;
    for (const word of texts.flatMap(wordsIn)) {
      const holders = this.byWord.get(word) ?? NO_RESOURCES;
      if (holders.size < fewest.size) fewest = holders;
    }
    return fewest;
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

function owns(other: OtherResource, texts: readonly string[]): boolean {
  return texts.every((text) => valuesOf(other).includes(text) || containsWhole(other.id ?? "", text));
}
