import { LIMITS } from "../../model/limits.js";
import { isJsonObject, type Json, type JsonObject } from "../../model/value.js";

/** Turns the objects that `setNested` made and whose keys are all indexes into arrays. */
export function withArrays(json: Json): Json {
  if (!isJsonObject(json) || Object.getPrototypeOf(json) !== null) return json;
  const keys = Object.keys(json);
  for (const key of keys) json[key] = withArrays(json[key] ?? null);
  return keys.length && keys.every((key) => /^\d+$/.test(key)) ? Object.values(json) : json;
}

/** Stores `value` under `steps`, making objects on the way. */
export function setNested(root: JsonObject, steps: readonly string[], value: Json): void {
  let object = root;
  for (const step of steps.slice(0, Math.min(steps.length - 1, LIMITS.nesting))) {
    const inner = object[step];
    // Objects made here have no prototype, so that `__proto__` is an ordinary key; any other is copied first.
    const isOwn = isJsonObject(inner) && Object.getPrototypeOf(inner) === null;
    const next: JsonObject = isOwn ? inner : Object.assign(Object.create(null), isJsonObject(inner) ? inner : {});
    object[step] = next;
    object = next;
  }
  object[steps.at(-1) ?? ""] = value;
}

/** A form or query string as a tree: `Rules.member.1.Port=22` and `rules[0][port]=22` both nest. */
export function parseForm(text: string): Json {
  const root: JsonObject = Object.create(null);
  for (const [name, value] of new URLSearchParams(text.trim())) {
    const steps = name.split(/[.[\]]+/).filter((step) => step && step !== "member" && step !== "entry");
    if (steps.length) setNested(root, steps, value);
  }
  return withArrays(root);
}
