/** JSON with exact integers: one that a double cannot hold is a bigint. */
export type Json = Primitive | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
export type Primitive = null | boolean | number | bigint | string;

export interface ListValue {
  kind: "list";
  items: Value[];
  /** The source hides some of the elements. */
  partial?: boolean;
}

export interface ObjectValue {
  kind: "object";
  entries: Map<string, Value>;
  /** Its keys are the user's, not a schema's. */
  map?: boolean;
  /** The source hides some of the entries. */
  partial?: boolean;
}

/**
 * A value at one point of its way. These are all different: `null`; `unknown`, which is known only after apply;
 * `absent`, which was left out; and `unlogged`, of which the inputs say nothing.
 */
export type Value =
  | Primitive
  | ListValue
  | ObjectValue
  | { kind: "sensitive"; value: Value }
  | { kind: "unknown" }
  | { kind: "absent" }
  | { kind: "unlogged" };

export const UNKNOWN: Value = { kind: "unknown" };
export const ABSENT: Value = { kind: "absent" };
export const UNLOGGED: Value = { kind: "unlogged" };

type Tagged = Exclude<Value, Primitive>;

export function isPrimitive(value: Value | Json): value is Primitive {
  return value === null || typeof value !== "object";
}

export function is<Kind extends Tagged["kind"]>(value: Value, kind: Kind): value is Extract<Tagged, { kind: Kind }> {
  return !isPrimitive(value) && value.kind === kind;
}

/** Whether JSON nests no deeper than `levels`, so that recursive code can walk it. */
export function fitsNesting(json: Json, levels: number): boolean {
  if (isPrimitive(json)) return true;
  if (levels === 0) return false;
  for (const member of Array.isArray(json) ? json : Object.values(json)) {
    if (!isPrimitive(member) && !fitsNesting(member, levels - 1)) return false;
  }
  return true;
}

export function itemsOf(value: Value): Value[] {
  return is(value, "list") ? value.items : [];
}

export function isJsonObject(json: Json | undefined): json is JsonObject {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

export function objectOf(json: Json | undefined): JsonObject {
  return isJsonObject(json) ? json : {};
}

export function stringOf(json: Json | undefined): string | undefined {
  return typeof json === "string" ? json : undefined;
}

/** A primitive as text; "" for anything else. */
export function textOf(json: Json | undefined): string {
  return json !== undefined && isPrimitive(json) ? String(json) : "";
}

/** Whether the inputs show what the value is. */
export function hasValue(value: Value): boolean {
  if (isPrimitive(value)) return true;
  const { kind } = value;
  return kind === "sensitive" ? hasValue(value.value) : kind === "list" || kind === "object";
}

/** Whether the inputs show what the value is, or that there is none. */
export function hasValueOrIsAbsent(value: Value): boolean {
  return hasValue(value) || is(value, "absent");
}

export function unmarked(value: Value): Value {
  return is(value, "sensitive") ? unmarked(value.value) : value;
}

/** Null, left out, or a type's zero value, which providers and APIs use for one another. */
export function isEmpty(value: Value): boolean {
  if (isPrimitive(value)) return !value;
  if (value.kind === "sensitive") return isEmpty(value.value);
  if (value.kind === "list") return !value.partial && value.items.every((item) => is(item, "object") && isEmpty(item));
  if (value.kind === "object") return !value.partial && [...value.entries.values()].every(isEmpty);
  return value.kind === "absent";
}

/** Whether two values are the same to the letter. */
export function identical(one: Value, other: Value): boolean {
  const first = unmarked(one);
  const second = unmarked(other);
  if (is(first, "list") && is(second, "list")) {
    return (
      first.items.length === second.items.length &&
      first.items.every((item, index) => identical(item, second.items[index] ?? null))
    );
  }
  if (is(first, "object") && is(second, "object")) {
    const { entries } = second;
    return (
      first.entries.size === entries.size &&
      [...first.entries].every(([key, entry]) =>
        identical(entry, entries.has(key) ? (entries.get(key) ?? null) : ABSENT),
      )
    );
  }
  return isPrimitive(first) && first === second;
}

/** Whether a value is rare enough that finding it somewhere else means something. */
export function isDistinctive(value: Value): boolean {
  if (typeof value === "string")
    return value.length >= 3 && !/^(?:true|false|none|default|enabled|disabled|\d{1,2})$/i.test(value);
  return (typeof value === "number" || typeof value === "bigint") && (value > 10 || value < -1);
}

export function numberFrom(text: string): number | bigint {
  const number = Number(text);
  return Number.isSafeInteger(number) || !/^-?\d{1,1000}$/.test(text) ? number : BigInt(text);
}

export function fromJson(json: Json): Value {
  if (isPrimitive(json)) return json;
  if (Array.isArray(json)) return { kind: "list", items: json.map(fromJson) };
  const entries = new Map<string, Value>();
  for (const key of Object.keys(json)) entries.set(key, fromJson(json[key] ?? null));
  return { kind: "object", entries };
}

/** The value as JSON, or nothing if the inputs do not show all of it. */
export function toJson(value: Value): Json | undefined {
  if (isPrimitive(value)) return value;
  if (value.kind === "sensitive") return toJson(value.value);
  if ((value.kind !== "list" && value.kind !== "object") || value.partial) return undefined;
  const members = (value.kind === "list" ? value.items : [...value.entries.values()]).map(toJson);
  if (!members.every((member) => member !== undefined)) return undefined;
  if (value.kind === "list") return members;
  return Object.fromEntries([...value.entries.keys()].map((key, index) => [key, members[index] ?? null]));
}

/** Calls `visit` for each primitive, with the name that it stands under. */
export function forEachLeaf(value: Value, visit: (leaf: Primitive, name: string) => void, name = ""): void {
  if (isPrimitive(value)) visit(value, name);
  else if (value.kind === "sensitive") forEachLeaf(value.value, visit, name);
  else if (value.kind === "list") for (const item of value.items) forEachLeaf(item, visit, name);
  else if (value.kind === "object") value.entries.forEach((entry, key) => void forEachLeaf(entry, visit, key));
}

/** `JSON.stringify` that writes a bigint as the number it is. */
export function stringify(data: unknown, indent?: number): string {
  // No log can forge the marker: it is random, and never leaves this call.
  let marker: string | undefined;
  const text = JSON.stringify(
    data,
    (_key, value: unknown) => {
      if (typeof value !== "bigint") return value;
      marker ??= `bigint${Math.random()}:`;
      return marker + value;
    },
    indent,
  );
  return marker ? text.replace(new RegExp(`"${marker}(-?\\d+)"`, "g"), "$1") : text;
}
