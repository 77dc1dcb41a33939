import { equivalent, identical, isDistinctive } from "../../model/equivalence.js";
import { nameOf } from "../../model/path.js";
import { Fit } from "../../model/trace.js";
import {
  ABSENT,
  forEachLeaf,
  is,
  isJsonObject,
  isPrimitive,
  isShown,
  UNLOGGED,
  type Value,
} from "../../model/value.js";
import { stemOf } from "../../model/words.js";
import { pairsAsMap } from "../conventions/pairs.js";
import { enter, findBlocks } from "./blocks.js";
import { coerce } from "./coerce.js";
import { elementsOf, Field, type Reached, reachOf } from "./fields.js";
import { isInverse } from "./names.js";
import {
  candidatesFor,
  containerFor,
  type Located,
  locatedAt,
  NOT_TOLD,
  type Scope,
  type Wanted,
  weaker,
} from "./scope.js";
import type { Subject } from "./subject.js";

function valueIn({ field }: Reached, name: string, wanted: Wanted): Value {
  const value = coerce(field.json, wanted.values, wanted.ordered);
  return typeof value === "boolean" && isInverse(name, field.name) ? !value : value;
}

function findByName(name: string, scope: Scope, wanted: Wanted): Located | undefined {
  const isKnown = (value: Value): boolean => wanted.values.some((known) => isShown(known) && equivalent(known, value));
  const found = candidatesFor(name, scope)
    .map(({ reached, fit }) => ({ reached, fit, value: valueIn(reached, name, wanted) }))
    // A name that fits loosely counts only if its value bears it out.
    .filter(
      ({ reached, fit, value }) =>
        isShown(value) && (fit > Fit.loose || isKnown(value) || reached.field.name === wanted.sentAs),
    );
  const first = found[0];
  if (!first) return undefined;
  const rivals = found.filter(
    ({ reached: { depth, via }, fit }) =>
      (fit === first.fit && (depth === first.reached.depth || !via.length)) ||
      // A change that waits for a maintenance window is shown beside the value that it will replace.
      via.some((stem) => stem.startsWith("pending")),
  );
  const chosen = rivals.every(({ value }) => identical(value, first.value))
    ? first
    : (rivals.find(({ value }) => equivalent(wanted.values[0] ?? null, value)) ??
      rivals.find(({ value }) => isKnown(value)));
  if (!chosen) return NOT_TOLD;
  const located = locatedAt(chosen.reached, chosen.value, weaker(scope.fit, chosen.fit));
  if (typeof chosen.value === "boolean") located.inverted = isInverse(name, chosen.reached.field.name);
  return located;
}

/** When no name fits, only the name that it was sent under, or a rare value, can show the field. */
function findUnnamed(name: string, scope: Scope, wanted: Wanted): Located | undefined {
  const byValue = findByValue(name, scope, wanted);
  const { sentAs } = wanted;
  const isNamed = (reached: Reached): boolean =>
    stemOf(reached.field.name) === stemOf(sentAs ?? "") && isShown(valueIn(reached, name, wanted));
  const named = sentAs ? reachOf(scope.field, scope.subject).filter(isNamed) : [];
  const [only] = named;
  if (!only || only.field === byValue?.field) return byValue;
  return named.length === 1 ? locatedAt(only, valueIn(only, name, wanted), Fit.loose) : undefined;
}

function findByValue(name: string, scope: Scope, wanted: Wanted): Located | undefined {
  for (const [index, known] of wanted.values.entries()) {
    const rare = (is(known, "list") ? known.items : [known]).filter(isDistinctive);
    if (!rare.length) continue;
    const holding = reachOf(scope.field, scope.subject).filter((reached) => {
      if (isPrimitive(reached.field.json) !== isPrimitive(known)) return false;
      const value = valueIn(reached, name, wanted);
      return is(value, "list") ? rare.some((item) => value.items.includes(item)) : identical(value, known);
    });
    const [first] = holding;
    if (!first || rare.every((item) => isSiblings(item, name, scope))) continue;
    const value = valueIn(first, name, wanted);
    if (holding.length > 1 && !(index === 0 && identical(value, known))) continue;
    // The only list that shares a rare element with the attribute is surer than one equal value.
    return locatedAt(first, value, weaker(scope.fit, is(known, "list") && holding.length === 1 ? Fit.near : Fit.loose));
  }
  return undefined;
}

/** Whether another attribute of the same object has this value, so that a field which holds it may be that one's. */
function isSiblings(value: Value, name: string, { planned }: Scope): boolean {
  let found = false;
  for (const [key, entry] of is(planned, "object") ? planned.entries : []) {
    if (key !== name) forEachLeaf(entry, (leaf) => (found ||= leaf === value));
  }
  return found;
}

function findValue(name: string, scope: Scope, wanted: Wanted): Located {
  return (
    findByName(name, scope, wanted) ??
    findUnnamed(name, scope, wanted) ?? { value: ABSENT, fit: scope.flattened ? Fit.loose : scope.fit }
  );
}

/** An element of a list of plain values: the one at its index, or else, as the wire's order may differ, one with a known value. */
function findItem(name: string, index: number, scope: Scope, wanted: Wanted): Located {
  const list = findValue(name, scope, {
    ...wanted,
    ordered: true,
    values: [{ kind: "list", items: wanted.values.filter(isShown) }],
  });
  if (!is(list.value, "list")) return list;
  const { items } = list.value;
  const item =
    wanted.values.find((value) => identical(value, items[index] ?? UNLOGGED)) ??
    wanted.values.find((value) => items.some((own) => identical(value, own)));
  return { ...list, value: item === undefined ? UNLOGGED : item };
}

function findEntry(name: string, key: string, scope: Scope, wanted: Wanted): Located {
  const container = containerFor(name, scope);
  if (!container) return { value: ABSENT, fit: Fit.loose };
  const parent = container.reached.field;
  const inner = Array.isArray(parent.json) ? undefined : elementsOf(parent)[0]?.json;
  const map = pairsAsMap(parent.json) ?? pairsAsMap(Object.values(parent.json ?? {})[0] ?? null) ?? inner ?? {};
  const fit = weaker(scope.fit, container.fit);
  if (!isJsonObject(map)) return NOT_TOLD;
  const own = Object.hasOwn(map, key)
    ? key
    : Object.keys(map).find((other) => other.toLowerCase() === key.toLowerCase());
  if (own === undefined) return { value: ABSENT, fit, field: parent };
  const field = new Field(own, map[own] ?? null, parent);
  return { value: coerce(field.json, wanted.values), fit, field, place: `${stemOf(name)}.${key}` };
}

/** Finds an attribute in the part of a body that is the resource: by name, by place among its siblings, and by value. */
export function locate(resource: Field, wanted: Wanted, subject: Subject): Located {
  const { planned, typeWords: context } = subject;
  let scope: Scope = { subject, field: resource, planned, context, fit: Fit.exact, flattened: undefined };
  const { path } = wanted;
  for (let at = 0; at < path.length; at++) {
    const name = nameOf(path[at] ?? "");
    const next = path[at + 1];
    if (next === undefined) return (wanted.blocks ? findBlocks : findValue)(name, scope, wanted);
    if (at + 2 === path.length && typeof next === "object") return findEntry(name, next.key, scope, wanted);
    if (at + 2 === path.length && typeof next === "number") return findItem(name, next, scope, wanted);
    const entered = enter(scope, name, typeof next === "number" ? next : undefined);
    if ("value" in entered) return entered;
    scope = entered;
    if (typeof next === "number") at++;
  }
  return NOT_TOLD;
}
