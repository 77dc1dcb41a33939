import type { PlannedChange } from "../../model/change.js";
import { nameOf, type Path, type Step } from "../../model/path.js";
import { isPrimitive, type Json, type JsonObject, objectOf, UNKNOWN, UNLOGGED, type Value } from "../../model/value.js";

const PULUMI_SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";
export const SECRET = "1b47061264138c4ac30d75fd1eb44270";
const OUTPUT_SIGNATURE = "d0e6a833031e9bbcd3f4e8bde6ca49a4";
export const UNKNOWN_STRING = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
/** What a person or a test recorder puts in place of a secret before sharing the log, such as `REDACTED BY CI`. */
const SCRUBBED = /^[<[(]?redacted(?:[>\])]?$| )/i;
/** Pulumi's sentinels for an unknown value, one per type. */
const UNKNOWNS = new Set([
  UNKNOWN_STRING,
  "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
  "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
  "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
  "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
  "030794c1-ac77-496b-92df-f27374a8bd58",
  "e48ece36-62e2-4504-bad9-02848725956a",
]);

/** Converts a Pulumi property value. A default that the bridge filled in is not user input, so it becomes unknown. */
export function fromProperty(json: Json | undefined): Value {
  if (json === undefined) return UNLOGGED;
  if (isPrimitive(json)) return typeof json === "string" && UNKNOWNS.has(json) ? UNKNOWN : json;
  if (Array.isArray(json)) return { kind: "list", items: json.map(fromProperty) };
  const signature = json[PULUMI_SIGNATURE_KEY];
  if (signature === SECRET || (signature === OUTPUT_SIGNATURE && json.secret === true)) {
    const isScrubbed = typeof json.value === "string" && SCRUBBED.test(json.value);
    return { kind: "sensitive", value: isScrubbed ? UNLOGGED : fromProperty(json.value) };
  }
  if (signature === OUTPUT_SIGNATURE) return json.value === undefined ? UNKNOWN : fromProperty(json.value);
  // Assets, archives and references are not compared.
  if (signature !== undefined) return UNLOGGED;
  const defaults = Array.isArray(json.__defaults) ? json.__defaults : [];
  const entries = new Map<string, Value>();
  for (const [key, member] of Object.entries(json)) {
    if (!key.startsWith("__")) entries.set(key, defaults.includes(key) ? UNKNOWN : fromProperty(member));
  }
  return { kind: "object", entries };
}

function propertyAt(root: Json | undefined, path: Path): { json: Json | undefined; isDefault: boolean } {
  let [json, isDefault] = [root, false];
  for (const step of path) {
    const { __defaults: defaults } = objectOf(json);
    isDefault ||= Array.isArray(defaults) && defaults.includes(nameOf(step));
    json = Array.isArray(json) ? json[Number(step)] : objectOf(json)[nameOf(step)];
  }
  return { json, isDefault };
}

/**
 * The change at `path`, if the provider supplied the value as a default both before and after. If the user has just
 * removed an explicit value, the change is the user's, and this returns undefined.
 */
export function changedDefaultAt(
  path: Path,
  { news, olds, oldInputs }: JsonObject,
): NonNullable<PlannedChange["changedDefaults"]>[number] | undefined {
  const [before, now] = [propertyAt(oldInputs ?? olds, path), propertyAt(news, path)];
  const wasUsers = oldInputs !== undefined && before.json !== undefined && !before.isDefault;
  const prior = before.json ?? propertyAt(olds, path).json;
  return now.isDefault && !wasUsers
    ? { path, prior: fromProperty(prior ?? null), planned: fromProperty(now.json) }
    : undefined;
}

/** Reads a property path such as `rules[0].name` or `tags["a.b"]`. */
export function parsePropertyPath(text: string): Path {
  const steps = text.slice(0, 2000).matchAll(/\[(\d+)\]|\["((?:[^"\\]|\\.)*)"\]|([^.[]+)/g);
  return [...steps].map(
    ([, index, key, name]): Step => (index ? Number(index) : key ? { key: key.replaceAll('\\"', '"') } : (name ?? "")),
  );
}
