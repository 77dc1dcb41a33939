import { isJsonObject, isPrimitive, type Json, type JsonObject } from "../../model/value.js";

const NAME_KEY = /^(?:attribute|parameter|tag|option)?(?:name|key)$/i;
const VALUE_KEY = /^(?:attribute|parameter|tag|option)?value$/i;

/** The name and value of an object such as `{ "Key": "team", "Value": "web" }`. */
export function pairIn(object: JsonObject): { name: string; value: Json } | undefined {
  const keys = Object.keys(object);
  const valueKey = keys.length <= 6 ? keys.find((key) => VALUE_KEY.test(key)) : undefined;
  if (valueKey === undefined) return undefined;
  const qualifier = valueKey.slice(0, -"value".length);
  const name = object[keys.find((key) => NAME_KEY.test(key) && key.startsWith(qualifier)) ?? ""];
  const value = object[valueKey] ?? null;
  return typeof name === "string" && isPrimitive(value) ? { name, value } : undefined;
}

/** A list of name and value pairs, or a single one, as the map that it stands for. */
export function pairsAsMap(json: Json): JsonObject | undefined {
  let map: JsonObject | undefined;
  for (const item of Array.isArray(json) ? json : [json]) {
    const pair = isJsonObject(item) ? pairIn(item) : undefined;
    if (!pair) return undefined;
    map ??= Object.create(null) as JsonObject;
    map[pair.name] = pair.value;
  }
  return map;
}
