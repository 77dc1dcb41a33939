import { isPrimitive, type Json, type Primitive } from "../model/value.js";
import { pairIn } from "./conventions/pairs.js";

/**
 * Calls `visit` for each primitive in a body, with its key and its depth. A list of several elements counts as three
 * levels, because its elements are parts of the object and not the object itself.
 */
export function forEachPrimitive(
  json: Json,
  visit: (leaf: Primitive, name: string, depth: number) => void,
  name = "",
  depth = 0,
): void {
  if (isPrimitive(json)) visit(json, name, depth);
  else if (Array.isArray(json))
    for (const item of json) forEachPrimitive(item, visit, name, depth + (json.length > 1 ? 3 : 1));
  else for (const key of Object.keys(json)) forEachPrimitive(json[key] ?? null, visit, key, depth + 1);
}

/**
 * Whether any key at any depth passes `test`. The name in a pair such as `{ "Key": "team", "Value": "web" }` is a key
 * too.
 */
export function someKey(json: Json, test: (key: string) => boolean): boolean {
  if (isPrimitive(json)) return false;
  if (Array.isArray(json)) return json.some((item) => someKey(item, test));
  for (const key in json) if (test(key) || someKey(json[key] ?? null, test)) return true;
  const pair = pairIn(json);
  return pair !== undefined && test(pair.name);
}
