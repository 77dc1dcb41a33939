import { isJsonObject, isPrimitive, type Json, type JsonObject } from "../../model/value.js";

const VALUE_KEY = /^(attribute|parameter|tag|option|opt_|setting|property)?value$/i;

/** The name and value of an object such as `{ "Key": "team", "Value": "web" }`. */
export function pairIn(object: JsonObject): { name: string; value: Json } | undefined {
  const keys = Object.keys(object);
  const valueKey = keys.length <= 12 ? keys.find((key) => VALUE_KEY.test(key)) : undefined;
  if (valueKey === undefined) return undefined;
  const qualifier = valueKey.slice(0, -"value".length).toLowerCase();
  const keyOf = (noun: string): string | undefined => keys.find((key) => key.toLowerCase() === qualifier + noun);
  const name = object[keyOf("key") ?? keyOf("name") ?? keyOf("id") ?? ""];
  const value = object[valueKey] ?? null;
  return typeof name === "string" && isPrimitive(value) ? { name, value } : undefined;
}

/** Turns one or more name and value pairs into a map. Most elements must be such pairs, but not all. */
export function pairsAsMap(json: Json): JsonObject | undefined {
  const items = Array.isArray(json) ? json : [json];
  if (!items.slice(0, 3).some((item) => isJsonObject(item) && pairIn(item))) return undefined;
  const map: JsonObject = Object.create(null);
  for (const item of items) {
    const pair = isJsonObject(item) ? pairIn(item) : undefined;
    // If a name occurs twice, this is a list of objects that happen to have a name and a value.
    if (pair && pair.name in map) return undefined;
    if (pair) map[pair.name] = pair.value;
  }
  return Object.keys(map).length * 2 > items.length ? map : undefined;
}
