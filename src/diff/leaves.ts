import { parseWholeJson } from "../api/body/json.js";
import { forEachPrimitive } from "../api/leaves.js";
import { isJsonObject, isPrimitive, type Json, type JsonObject, type Primitive } from "../model/value.js";
import { type Both, type Noise, onBoth, type Reason, RUN_SIDES, type RunSide } from "./difference.js";
import { type IndexedElement, labelOf, type Reordering, reorderingOf } from "./order.js";
import { type MatchedPair, Pairing } from "./pairing.js";
import { isSequenceName } from "./shapes.js";

/** The location of a leaf value in a body. */
export interface LeafLocation {
  field: string;
  /** The last key of `field`. */
  name: string;
  /** The label of the nearest enclosing list element. Unlike its index, the label survives reordering. */
  element: string;
}

export interface LeafChange extends LeafLocation, Partial<Both<Json>> {
  noise?: Noise;
  /** The change may be due only to ids whose origin the logs do not show. */
  isUncertain?: boolean;
  isReadBack?: boolean;
  /** Set if a list was reordered. `before` and `after` then hold the whole list. */
  reordering?: Reordering;
}

export interface TreeRules {
  reasonFor(name: string, values: Both<Primitive>): Reason | undefined;
  /** In XML, a list of one element looks like the element alone. */
  hasImplicitLists: boolean;
  /** One of the trees is truncated, so an element's counterpart may be in the missing part. */
  isPartial?: boolean;
}

interface ElementMatch {
  distance: number;
  changes: LeafChange[];
}

export const ROOT: LeafLocation = { field: "", name: "", element: "" };

/** The last key in a field's path. */
export function lastKeyOfField(field: string): string {
  return field.split(/[.?[\]]/).findLast((step) => /\D/.test(step)) ?? "";
}

export function leafChange(place: LeafLocation, values: Both<Json>, reason: Reason | undefined): LeafChange {
  return { ...place, ...values, ...(reason === "unexplained" ? { isUncertain: true } : { noise: reason }) };
}

function memberLocation({ field, element }: LeafLocation, name: string): LeafLocation {
  return { field: field ? `${field}.${name}` : name, name, element };
}

function elementLocation(place: LeafLocation, { json, index }: IndexedElement): LeafLocation {
  return { ...place, field: `${place.field}[${index}]`, element: labelOf(json) ?? place.element };
}

/** Whether a value is null, an empty list or an empty object. */
export function isNullOrEmptyContainer(json: Json): boolean {
  return json === null || (!isPrimitive(json) && Object.keys(json).length === 0);
}

export function forEachLeafAt(json: Json, place: LeafLocation, visit: (leaf: Json, place: LeafLocation) => void): void {
  if (isPrimitive(json) || isNullOrEmptyContainer(json)) visit(json, place);
  else if (Array.isArray(json))
    for (const [index, item] of json.entries())
      forEachLeafAt(item, elementLocation(place, { json: item, index }), visit);
  else for (const key of Object.keys(json)) forEachLeafAt(json[key] ?? null, memberLocation(place, key), visit);
}

function oneSided(side: RunSide, json: Json | undefined, start: LeafLocation): LeafChange[] {
  const changes: LeafChange[] = [];
  if (json !== undefined) forEachLeafAt(json, start, (leaf, place) => changes.push({ ...place, [side]: leaf }));
  return changes;
}

function featuresOf({ json }: IndexedElement): string[] {
  const features: string[] = [];
  forEachPrimitive(json, (leaf, name) => features.push(`${name}=${leaf}`));
  return features;
}

/** Serializes with sorted keys, so that key order does not affect the text. */
function canonical(json: Json): string {
  if (isPrimitive(json)) return typeof json === "string" ? JSON.stringify(json) : String(json);
  if (Array.isArray(json)) return `[${json.map(canonical)}]`;
  const keys = Object.keys(json).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(json[key] ?? null)}`)}}`;
}

/**
 * The number of definite differences. Unexplained ids and reorderings add less than 1 in total, so they only break
 * ties.
 */
export function distanceOf(changes: readonly LeafChange[]): number {
  const real = changes.filter(({ noise }) => !noise);
  const slight = real.filter(({ isUncertain, reordering }) => isUncertain || reordering).length;
  return real.length - slight + slight / (slight + 1);
}

/** `pairs` are the elements that both runs sent, in the later run's order. */
function orderChanges(
  lists: Both<Json[]>,
  pairs: MatchedPair<IndexedElement, ElementMatch>[],
  place: LeafLocation,
): LeafChange[] {
  if (pairs.every(({ before }, at) => before.index > (pairs[at - 1]?.before.index ?? -1))) return [];
  // A set is sent in the order of its elements' hashes, so a new id inside an element can change the order.
  const holdIds = pairs.some(({ match }) =>
    match.changes.some(({ noise, isUncertain }) => isUncertain || noise === "supplied" || noise === "generated"),
  );
  const areReferences = holdIds && pairs.every(({ after }) => featuresOf(after).length === 1);
  const reordering = areReferences ? undefined : reorderingOf(pairs);
  return [reordering ? { ...place, ...lists, reordering, isUncertain: holdIds } : { ...place, noise: "order" }];
}

/** Matches elements by content, so that inserting or moving one does not make all the others differ. */
function listChanges(lists: Both<Json[]>, place: LeafLocation, rules: TreeRules): LeafChange[] {
  const elements = onBoth((side) => lists[side].map((json, index) => ({ json, index })));
  const pairing = new Pairing<IndexedElement, ElementMatch>(elements, featuresOf);
  const matchElements = ({ before, after }: Both<IndexedElement>): ElementMatch => {
    const changes = changesBetween({ before: before.json, after: after.json }, elementLocation(place, after), rules);
    return { distance: distanceOf(changes), changes };
  };
  if (isSequenceName(place.name) && lists.before.length === lists.after.length)
    pairing.round(({ index }) => String(index), matchElements);
  pairing.round(
    ({ json }) => canonical(json),
    () => ({ distance: 0, changes: [] }),
  );
  pairing.round(({ json }) => labelOf(json), matchElements);
  const isSingle = lists.before.length === 1 && lists.after.length === 1 && !labelOf(lists.after[0] ?? null);
  if (!rules.isPartial || isSingle) pairing.round(() => "", matchElements);
  const { pairs, unpaired } = pairing;
  const changes = [
    ...pairs.sort((one, other) => one.after.index - other.after.index).flatMap(({ match }) => match.changes),
    ...(rules.isPartial ? [] : RUN_SIDES).flatMap((side) =>
      [...unpaired[side]].flatMap((left) => oneSided(side, left.json, elementLocation(place, left))),
    ),
  ];
  const counterparts = pairs.filter(
    ({ before, after, match }) =>
      match.distance < 1 || (labelOf(after.json) !== undefined && labelOf(before.json) === labelOf(after.json)),
  );
  const order = orderChanges(lists, counterparts, place);
  return [...order.filter(({ noise }) => !noise || !changes.length), ...changes];
}

function objectChanges({ before, after }: Both<JsonObject>, place: LeafLocation, rules: TreeRules): LeafChange[] {
  const own = (object: JsonObject, key: string): Json | undefined =>
    Object.hasOwn(object, key) ? object[key] : undefined;
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].flatMap((key) =>
    changesBetween({ before: own(before, key), after: own(after, key) }, memberLocation(place, key), rules),
  );
}

/** Compares strings that hold JSON or a comma-separated list by their contents. The string still counts as one leaf. */
function reasonInText(texts: Both<string>, place: LeafLocation, rules: TreeRules): Reason | undefined {
  const inner = onBoth((side): Json | undefined => {
    const text = texts[side];
    if (/^\s*[[{]/.test(text)) return parseWholeJson(text);
    return text.includes(",") && !/\s/.test(text) ? text.split(",") : undefined;
  });
  if (inner.before === undefined || inner.after === undefined) return undefined;
  const changes = changesBetween(inner, place, { ...rules, hasImplicitLists: false, isPartial: false });
  const real = changes.filter(({ noise }) => !noise);
  if (!real.length) return changes[0]?.noise ?? "spelling";
  return real.every(({ isUncertain }) => isUncertain) ? "unexplained" : undefined;
}

/** The leaves in which two trees differ, each with the reason if it is noise. */
export function changesBetween(trees: Partial<Both<Json>>, place: LeafLocation, rules: TreeRules): LeafChange[] {
  const { before, after } = trees;
  if (before === after) return [];
  if (before === undefined || after === undefined)
    return [...oneSided("before", before, place), ...oneSided("after", after, place)];
  if (isPrimitive(before) && isPrimitive(after)) {
    const areTexts = typeof before === "string" && typeof after === "string";
    const inText = areTexts ? reasonInText({ before, after }, place, rules) : undefined;
    return [leafChange(place, { before, after }, inText ?? rules.reasonFor(place.name, { before, after }))];
  }
  if (isJsonObject(before) && isJsonObject(after)) return objectChanges({ before, after }, place, rules);
  const lists = [before, after].filter(Array.isArray).length;
  if (lists === 2 || (lists === 1 && rules.hasImplicitLists && before !== "" && after !== ""))
    return listChanges({ before: [before].flat(), after: [after].flat() }, place, rules);
  const isLeaf = (json: Json): boolean => isPrimitive(json) || isNullOrEmptyContainer(json);
  if (isLeaf(before) && isLeaf(after)) return [{ ...place, before, after }];
  const filled = { before, after };
  return RUN_SIDES.flatMap((side) => (isNullOrEmptyContainer(filled[side]) ? [] : oneSided(side, filled[side], place)));
}
