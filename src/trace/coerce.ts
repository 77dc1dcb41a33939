import { pairsAsMap } from "../api/conventions/pairs.js";
import { documentOf } from "../compare/document.js";
import { isNumeric } from "../compare/quantity.js";
import type { Conversion } from "../model/trace.js";
import {
  fromJson,
  hasValue,
  identical,
  is,
  isJsonObject,
  isPrimitive,
  type Json,
  numberFrom,
  type Primitive,
  stringify,
  textOf,
  UNLOGGED,
  unmarked,
  type Value,
} from "../model/value.js";
import type { Attribute } from "./attributes.js";

const TRUE = /^(?:true|enabled?|on|yes)$/i;
const FALSE = /^(?:false|disabled?|off|no)$/i;

function primitiveAs(json: Primitive, like: Value | undefined): Primitive {
  if (json === null) return json;
  const text = String(json);
  if (typeof like === "boolean") return TRUE.test(text) ? true : FALSE.test(text) ? false : json;
  if (typeof like === "number" || typeof like === "bigint") return isNumeric(text) ? numberFrom(text) : json;
  return typeof like === "string" ? text : json;
}

/** Unwraps `{ "value": 1 }`, and a list in a wrapper such as `{ "Items": [...], "Quantity": 2 }`. */
function withoutWrapper(json: Json, wantsList: boolean): Json {
  if (!isJsonObject(json)) return json;
  const keys = Object.keys(json).filter((key) => key !== "Quantity");
  const [only = ""] = keys;
  if (wantsList && !keys.length) return [];
  return keys.length === 1 && (wantsList || /^value$/i.test(only))
    ? withoutWrapper(json[only] ?? null, wantsList)
    : json;
}

/**
 * Extracts plain values that travel as objects, such as `[{ "id": "a" }]`. The member to use is the one with a known
 * value.
 */
function projected(items: Json[], known: readonly Value[]): Primitive[] | undefined {
  if (items.every(isPrimitive)) return items;
  if (!items.every(isJsonObject)) return undefined;
  const keys = Object.keys(items[0] ?? {});
  const key =
    keys.length === 1 ? keys[0] : keys.find((name) => items.some((item) => known.includes(textOf(item[name]))));
  const values = items.map((item) => item[key ?? ""]);
  return values.every((value) => value !== undefined && isPrimitive(value)) ? values : undefined;
}

function order(one: Primitive, other: Primitive): number {
  return one === other ? 0 : (one ?? "") < (other ?? "") ? -1 : 1;
}

/**
 * Converts a field's value to the type of `examples`, the attribute's known values. The result is unlogged if that is
 * impossible.
 */
function coerce(wire: Json, examples: readonly Value[], ordered: boolean): Value {
  const values = examples.map(unmarked);
  const like = values.find(
    (value) => value !== null && (isPrimitive(value) || is(value, "list") || is(value, "object")),
  );
  if (like === undefined || wire === null) return fromJson(wire);
  if (is(like, "object")) return fromJson(pairsAsMap(wire) ?? wire);
  const json = withoutWrapper(wire, is(like, "list"));
  if (!is(like, "list")) {
    if (isPrimitive(json)) return primitiveAs(json, like);
    if (typeof like === "string" && documentOf(like) !== undefined) return stringify(json);
    // The resource may be one element of a shared list, as one member is in a role's `members`.
    const only = Array.isArray(json) ? (json.length === 1 ? json[0] : json.find((item) => item === like)) : undefined;
    return only !== undefined && isPrimitive(only) ? primitiveAs(only, like) : UNLOGGED;
  }
  const known = values.flatMap((value) => (is(value, "list") ? value.items : []));
  if (!known.every(isPrimitive)) return fromJson(Array.isArray(wire) ? wire : wire === "" ? [] : [wire]);
  const joined = typeof json === "string" && !known.includes(json) ? json.split(",").filter(Boolean) : [json];
  const items = projected(Array.isArray(json) ? json : joined, known)?.map((item) => primitiveAs(item, known[0]));
  if (!items) return UNLOGGED;
  // A set is sorted in the plan but sent in any order, so sort the field's elements too.
  const own = like.items.filter(isPrimitive);
  const isSorted = own.every((item, index) => index === 0 || order(own[index - 1] ?? null, item) <= 0);
  return { kind: "list", items: isSorted && !ordered ? items.sort(order) : items };
}

/** A field's value as the attribute would hold it. */
export function valueFor(wire: Json, { shape, path, planned, stored, prior }: Attribute): Value {
  const known = [planned, stored, prior];
  if (shape !== "element") return coerce(wire, known, false);
  const list = coerce(wire, [{ kind: "list", items: known.filter(hasValue) }], true);
  if (!is(list, "list")) return UNLOGGED;
  // Take the element at the same index or, because the order may differ, any element with a known value.
  const atIndex = list.items[Number(path.at(-1))] ?? UNLOGGED;
  const item = known.find((value) => identical(value, atIndex)) ?? known.find((value) => list.items.includes(value));
  return item === undefined ? UNLOGGED : item;
}

export function converted(value: Value, conversion: Conversion | undefined): Value {
  if (!conversion) return value;
  if ("inverted" in conversion) return typeof value === "boolean" ? !value : value;
  if (!isPrimitive(value) || !isNumeric(String(value))) return value;
  const scaled = Number((Number(value) * conversion.factor).toPrecision(15));
  return typeof value === "string" ? String(scaled) : scaled;
}
