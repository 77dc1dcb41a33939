import { pairIn } from "../api/conventions/pairs.js";
import { Leaves } from "../compare/alignment.js";
import { isPrimitive, type Json } from "../model/value.js";

/**
 * Adds the values in a part of a body to `leaves`. A pair such as `{ "Key": "team", "Value": "web" }` also counts as
 * `team = web`.
 */
export function jsonLeaves(json: Json, leaves = new Leaves(), name = ""): Leaves {
  if (isPrimitive(json)) leaves.addLeaf(json, name);
  else if (Array.isArray(json)) for (const item of json) jsonLeaves(item, leaves, name);
  else {
    for (const key in json) jsonLeaves(json[key] ?? null, leaves, key);
    const pair = pairIn(json);
    if (pair) jsonLeaves(pair.value, leaves, pair.name);
  }
  return leaves;
}
