// Finds another resource that manages the same field of the same object. An equal value on another object does not
// count.
import { type OtherResource, type PlannedChange, valuesOf } from "../../model/change.js";
import { nameOf, valueAt } from "../../model/path.js";
import type { Edit, EditTrace } from "../../model/review.js";
import { containsWhole } from "../../model/text.js";
import { is, isEmpty, isPrimitive, unmarked, type Value } from "../../model/value.js";
import { rareTextsOf } from "../finder.js";

/** An id, its parts and its prefixes: `w1,elb` also gives `w1` and `elb`. */
function partsOfId({ id = "" }: OtherResource): string[] {
  const extended = [...id.slice(0, 500).matchAll(/[,|:/_]/g)].map(({ index }) => id.slice(0, index));
  return [id, ...extended, ...id.split(/[,|]/), ...id.split(/[,|:/=]/)];
}

/**
 * The runs of letters and digits in a text. A text that contains another has all of its words, so these can be indexed.
 */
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

/** If more resources than this share a value, such as a common `name`, an index narrows them before each is tested. */
const MAX_TRIED = 16;

/** A unit's resources, indexed by the ids and names that they refer to. */
export class OwnerIndex {
  private readonly byValue: Index;
  private byWord: Index | undefined;

  constructor(private readonly otherResources: readonly OtherResource[]) {
    this.byValue = indexBy(otherResources, (resource) => [...valuesOf(resource), ...partsOfId(resource)]);
  }

  otherOwnerOf(edit: Edit, { address, prior }: PlannedChange, id: string | undefined): EditTrace["otherOwner"] {
    // A resource without an id is usually a list that belongs to a parent, so any of its values may name the object.
    const names =
      id === undefined && is(prior, "object")
        ? [...prior.entries.values()]
        : [id, valueAt(prior, ["arn"]), valueAt(prior, ["name"])];
    const keys = names.filter((key): key is string => typeof key === "string" && key !== "" && key !== edit.stored);
    const taken = removedTexts(edit)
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

  /** The smallest known set that contains every member of `pointing` that has all of `texts`. */
  private candidates(pointing: ReadonlySet<OtherResource>, texts: readonly string[]): ReadonlySet<OtherResource> {
    if (pointing.size <= MAX_TRIED) return pointing;
    this.byWord ??= indexBy(this.otherResources, (other) => [...valuesOf(other), other.id ?? ""].flatMap(wordsIn));
    let fewest = pointing;
    for (const word of texts.flatMap(wordsIn)) {
      const holders = this.byWord.get(word) ?? NO_RESOURCES;
      if (holders.size < fewest.size) fewest = holders;
    }
    return fewest;
  }
}

/** For each value that an edit removes or overwrites, the texts that its other owner must have. */
function removedTexts({ path, stored, planned, removed }: Edit): string[][] {
  const value: Value = unmarked(stored);
  if (is(value, "list")) return removed.map(rareTextsOf);
  if (!isPrimitive(value) || isEmpty(value)) return [];
  const last = path.at(-1) ?? "";
  return [typeof last === "object" && isEmpty(planned) ? [nameOf(last)] : rareTextsOf(value)];
}

function owns(other: OtherResource, texts: readonly string[]): boolean {
  return texts.every((text) => valuesOf(other).includes(text) || containsWhole(other.id ?? "", text));
}
