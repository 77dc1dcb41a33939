// The signals that decide which field belongs to an attribute.

import { mayBeSame } from "../compare/equivalence.js";
import { differInUnit } from "../compare/quantity.js";
import { RULED_OUT, type Signal } from "../model/signals.js";
import type { Conversion, FieldReason } from "../model/trace.js";
import { hasValue, is, isDistinctive, itemsOf, type Json, unmarked, type Value } from "../model/value.js";
import { stemOf } from "../model/words.js";
import type { Attribute } from "./attributes.js";
import type { Reached } from "./fields.js";
import { isSpecific, type NameFit, shareAWord } from "./names.js";

/** Where an attribute was found in another body. */
export interface Hint {
  name: string;
  place: string;
  /** The field was matched by more than an equal value. */
  proven: boolean;

  /** For a list of blocks: the object that each block was sent as, which may show more of it than the plan does. */
  objects?: (Json | undefined)[];
}

export interface Candidate {
  reached: Reached;
  place: string;
  fit: NameFit;
  /** The field's value in the attribute's type. */
  value: Value;
  conversion: Conversion | undefined;
}

interface Search {
  attribute: Attribute;
  /** The names of the attribute's blocks that have no object of their own in this body. */
  flattened: readonly string[];
  alias: string | undefined;
  earlier: Hint | undefined;

  /** Whether this object was matched with another block. */
  isOtherBlock(via: Reached["via"][number]): boolean;
  /** Whether another attribute was confirmed at this place. */
  isTaken(place: string): boolean;
}

/**
 * A field needs `MIN_SCORE` to be taken at all. It is certain from `CERTAIN_SCORE`, if a signal that `identifies`
 * favours it.
 */
export const MIN_SCORE = 3;
export const CERTAIN_SCORE = 5;

function knownValues({ planned, stored, prior }: Attribute): Value[] {
  return [planned, stored, prior].map(unmarked).filter(hasValue);
}

export function rareValuesOf(attribute: Attribute): (string | number | bigint)[] {
  const leaves = knownValues(attribute).flatMap((value) => (is(value, "list") ? value.items : [value]));
  return leaves.filter((leaf): leaf is string | number | bigint => isDistinctive(leaf));
}

function weighValue({ value }: Candidate, { attribute }: Search): number {
  if (attribute.shape === "blocks") return 0;
  const known = knownValues(attribute).find((own) => mayBeSame(own, value));
  if (known === undefined) return 0;
  return isDistinctive(known) || itemsOf(known).some(isDistinctive) ? 3 : 1;
}

function weighUnit({ value, fit }: Candidate, { attribute }: Search): number {
  const isScaled = (own: Value): boolean => differInUnit(Number(own), Number(value));
  return fit === "part" && attribute.shape === "value" && knownValues(attribute).some(isScaled) ? 1 : 0;
}

function weighElements({ value }: Candidate, { attribute }: Search): number {
  if (attribute.shape !== "list") return 0;
  const items = new Set(itemsOf(value));
  return rareValuesOf(attribute).some((item) => items.has(item)) ? 5 : 0;
}

function penalty({ attribute }: Search): number {
  return isSpecific(attribute.name) ? -1 : -3;
}

function weighOtherObjects({ reached: { via }, fit }: Candidate, search: Search): number {
  if (fit === "none") return via.some(search.isOtherBlock) ? RULED_OUT : 0;
  const own = [search.attribute.name, ...search.flattened];
  const others = via.filter((object) => !own.some((name) => shareAWord(name, object.name)));
  return others.length ? penalty(search) - (others.length - 1) - (others.some(search.isOtherBlock) ? 2 : 0) : 0;
}

function weighBlock({ reached: { field, via } }: Candidate, search: Search): number {
  const block = search.flattened.at(-1);
  if (block === undefined) return 0;
  return [field, ...via].some(({ name }) => shareAWord(block, name)) ? 1 : penalty(search);
}

function weighHint({ place, reached }: Candidate, hint: Hint | undefined): number {
  if (place === hint?.place) return hint.proven ? 5 : 3;
  return hint && stemOf(hint.name) === stemOf(reached.field.name) ? 3 : 0;
}

/**
 * A change that waits for a maintenance window is not lost: `{ "size": 20, "pendingValues": { "size": 50 } }` confirms
 * 50.
 */
function isPending({ reached, value, fit }: Candidate, { attribute }: Search): boolean {
  return (
    fit !== "none" && reached.via.some(({ name }) => /^pending/i.test(name)) && mayBeSame(attribute.planned, value)
  );
}

export interface FieldSignal extends Signal<Candidate, Search> {
  id: FieldReason;
  /** The signal is more than a coincidence of values, so it can make a match certain. */
  identifies?: true;
}

export const FIELD_SIGNALS: readonly FieldSignal[] = [
  {
    id: "taken",
    weigh: ({ place, fit }, { isTaken }) => (fit !== "same" && isTaken(place) ? RULED_OUT : 0),
  },
  { id: "other-object", weigh: weighOtherObjects },
  {
    id: "alias",
    weigh: ({ reached }, { alias }) => (alias && stemOf(alias) === stemOf(reached.field.name) ? 15 : 0),
    identifies: true,
  },
  { id: "same-name", weigh: ({ fit }) => (fit === "same" ? 6 : 0), identifies: true },
  { id: "like-name", weigh: ({ fit }) => (fit === "alike" ? 5 : 0), identifies: true },
  { id: "part-name", weigh: ({ fit }) => (fit === "part" ? 2 : 0), identifies: true },
  { id: "block-name", weigh: weighBlock },
  {
    id: "earlier-field",
    weigh: (candidate, { earlier }) => (earlier?.proven ? weighHint(candidate, earlier) : 0),
    identifies: true,
  },
  {
    id: "earlier-value",
    weigh: (candidate, { earlier }) => (earlier?.proven ? 0 : weighHint(candidate, earlier)),
  },

  { id: "known-value", weigh: weighValue },
  { id: "other-unit", weigh: weighUnit },
  { id: "rare-elements", weigh: weighElements, identifies: true },
  {
    id: "pending",
    weigh: (candidate, search) => (isPending(candidate, search) ? 15 : 0),
  },
];
