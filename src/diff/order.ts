// Decides whether the order of a list of objects matters. It does, unless the list or the API shows otherwise.
import { pairIn } from "../api/conventions/pairs.js";
import { forEachPrimitive } from "../api/leaves.js";
import { isJsonObject, isPrimitive, type Json, type JsonObject, stringify, textOf } from "../model/value.js";
import { type Both, type Move, onBoth } from "./difference.js";
import { isDecimal, isPositionName } from "./shapes.js";

export interface IndexedElement {
  json: Json;
  index: number;
}

/** Two elements that changed places, in the order in which each run sent them. */
export type Swap = Both<[first: Json, second: Json]>;

export interface Reordering {
  moves: Move[];
  /** The first few swaps, which are used to check the order in a response. */
  swaps: Swap[];
}

const CHECKED_SWAPS = 16;

/** The label of an object in a list: its `name` or `key`, or else its only string field. */
export function labelOf(json: Json): string | undefined {
  if (!isJsonObject(json)) return undefined;
  const texts = Object.keys(json).filter((key) => typeof json[key] === "string");
  const key = texts.find((name) => /^(?:name|key)$/i.test(name)) ?? (texts.length === 1 ? texts[0] : undefined);
  return key && String(json[key]);
}

function areDistinct(values: readonly unknown[]): boolean {
  return new Set(values).size === values.length;
}

/** Whether a list represents a map, as tags do: its elements differ only in a name, a value and flags. */
function isMap(objects: readonly JsonObject[]): boolean {
  const restOf = (object: JsonObject): string =>
    stringify(
      Object.entries(object).filter(
        ([key, json]) => !/(?:key|name|value)$/i.test(key) && !/^(?:true|false)$/.test(textOf(json)),
      ),
    );
  const names = objects.flatMap((object) => pairIn(object)?.name ?? []);
  return names.length * 2 >= objects.length && areDistinct(names) && new Set(objects.map(restOf)).size === 1;
}

/** Whether each element states its own position, as a rule with a priority does. */
function isNumbered(objects: readonly JsonObject[]): boolean {
  const positions = objects.map((object) => {
    const own: string[] = [];
    forEachPrimitive(object, (leaf, name, depth) => {
      if (depth <= 2 && isPositionName(name) && isDecimal(String(leaf))) own.push(`${name}=${leaf}`);
    });
    return own.sort().join();
  });
  return positions.every(Boolean) && areDistinct(positions);
}

/** The JSON Patch operations whose order does not matter: they set or remove a key that no other operation touches. */
function independentSteps(objects: readonly JsonObject[]): Set<Json> {
  if (!objects.every((step) => "op" in step && "path" in step && !("from" in step))) return new Set();
  const paths = objects.map((step) => textOf(step.path));
  const parentsOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  const [own, parents] = [new Set(paths), new Set(paths.flatMap(parentsOf))];
  if (own.size < paths.length) return new Set();
  const isIndependent = (path: string): boolean =>
    !/\/(?:\d+|-)$/.test(path) && !parents.has(path) && !parentsOf(path).some((parent) => own.has(parent));
  return new Set(objects.filter((step) => isIndependent(textOf(step.path))));
}

/** The pairs outside the longest subsequence that kept its order, so that moving one element counts as one move. */
function movedAmong(pairs: readonly Both<IndexedElement>[]): Both<IndexedElement>[] {
  const ends: Both<IndexedElement>[] = [];
  const previous = new Map<Both<IndexedElement>, Both<IndexedElement> | undefined>();
  for (const pair of pairs) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.before.index ?? 0) < pair.before.index) low = middle + 1;
      else high = middle;
    }
    previous.set(pair, ends[low - 1]);
    ends[low] = pair;
  }
  const kept = new Set<Both<IndexedElement>>();
  for (let pair = ends.at(-1); pair; pair = previous.get(pair)) kept.add(pair);
  return pairs.filter((pair) => !kept.has(pair));
}

/**
 * How a list's order changed, if that may matter. `pairs` are the elements that both runs sent, in the later run's
 * order.
 */
export function reorderingOf(pairs: readonly Both<IndexedElement>[]): Reordering | undefined {
  const objects = pairs.map(({ after }) => after.json).filter(isJsonObject);
  if (objects.length < 2 || isMap(objects) || isNumbered(objects)) return undefined;
  const independent = independentSteps(objects);
  const ordered = pairs.filter(({ after }) => !independent.has(after.json));
  const swaps = ordered.flatMap((second, at): Swap[] => {
    const first = ordered[at - 1];
    if (!first || first.before.index < second.before.index) return [];
    return [{ before: [second.before.json, first.before.json], after: [first.after.json, second.after.json] }];
  });
  if (!swaps.length) return undefined;
  const moves = movedAmong(ordered).map(({ before, after }) => ({ from: before.index, to: after.index }));
  return { moves, swaps: swaps.slice(0, CHECKED_SWAPS) };
}

/** An element's values, without keys (a response may spell them differently) or falsy values (it may omit them). */
function truthyValuesOf(json: Json): Set<string> {
  const values = new Set<string>();
  forEachPrimitive(json, (leaf) => {
    if (leaf) values.add(String(leaf));
  });
  return values;
}

function listsIn(json: Json): Json[][] {
  if (isPrimitive(json)) return [];
  const inner = Object.values(json).flatMap(listsIn);
  return Array.isArray(json) && json.length > 1 ? [json, ...inner] : inner;
}

/** The index of the only element that holds all these values, or -1. */
function soleIndexOf(values: readonly string[], list: readonly Set<string>[]): number {
  const fits = (item: Set<string>): boolean => values.every((value) => item.has(value));
  const at = list.findIndex(fits);
  return at === list.findLastIndex(fits) ? at : -1;
}

/**
 * For each swap and each run, whether the responses have the two elements in the order that was sent. Undefined if they
 * do not contain both elements.
 */
export function ordersIn(responses: Both<readonly Json[]>, swaps: readonly Swap[]): Both<boolean | undefined>[] {
  const lists = onBoth((side) => responses[side].flatMap(listsIn).map((list) => list.map(truthyValuesOf)));
  return swaps.map((swap) =>
    onBoth((side) => {
      const clues = swap[side].map((json) => [[labelOf(json) ?? ""], [...truthyValuesOf(json)]]);
      for (const list of lists[side]) {
        const [first = -1, second = -1] = clues.map((own) =>
          own.map((values) => soleIndexOf(values, list)).find((at) => at >= 0),
        );
        if (first >= 0 && second >= 0 && first !== second) return first < second;
      }
      return undefined;
    }),
  );
}
