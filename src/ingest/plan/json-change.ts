import type { Action, PlannedChange } from "../../model/change.js";
import type { Position } from "../../model/position.js";
import { isJsonObject, isPrimitive, type Json, objectOf, UNKNOWN, UNLOGGED, type Value } from "../../model/value.js";
import { SECRET_VALUE, UNSAVED_VALUE } from "./recorded.js";

export interface ResourceChange {
  address: string;
  deposed?: string;
  change: {
    actions: string[];
    before?: Json;
    after?: Json;
    after_unknown?: Json;
    before_sensitive?: Json;
    after_sensitive?: Json;
    replace_paths?: (string | number)[][];
    importing?: Json;
  };
}

export const RESOURCE_CHANGE_SCHEMA = {
  type: "object",
  required: ["address", "change"],
  properties: {
    address: { type: "string" },
    deposed: { type: "string" },
    change: {
      type: "object",
      required: ["actions"],
      properties: {
        actions: { type: "array", items: { type: "string" } },
        before: { type: ["object", "null"] },
        after: { type: ["object", "null"] },
        replace_paths: { type: "array", items: { type: "array", items: { type: ["string", "number"] } } },
      },
    },
  },
};

function actionOfJsonChange(actions: string[]): Action | undefined {
  if (actions.includes("create")) return actions.includes("delete") ? "Replace" : "Create";
  if (actions.includes("update")) return "Update";
  return actions.includes("delete") ? "Delete" : undefined;
}

/** The element or own member of `json` at one step of a path. */
export function jsonMemberAt(json: Json | undefined, step: string | number): Json | undefined {
  if (Array.isArray(json)) return json[Number(step)];
  return isJsonObject(json) && Object.hasOwn(json, step) ? json[step] : undefined;
}

/** Combines a JSON value with the trees that mark its unknown and sensitive parts. */
function marked(json: Json | undefined, unknown: Json | undefined, sensitive: Json | undefined, depth = 0): Value {
  if (unknown === true) return UNKNOWN;
  if (json === UNSAVED_VALUE) return UNLOGGED;
  if (json === SECRET_VALUE) return { kind: "sensitive", value: UNLOGGED };
  if (sensitive === true) return { kind: "sensitive", value: marked(json, unknown, undefined, depth) };
  if (json === undefined || isPrimitive(json)) return json ?? null;
  const member = (step: string | number, level: number): Value =>
    marked(jsonMemberAt(json, step), jsonMemberAt(unknown, step), jsonMemberAt(sensitive, step), level);
  if (Array.isArray(json)) return { kind: "list", items: json.map((_, index) => member(index, 0)) };
  const entries = new Map<string, Value>();
  for (const key of Object.keys(json)) entries.set(key, member(key, depth + 1));
  for (const [key, isUnknown] of Object.entries(objectOf(unknown))) if (isUnknown === true) entries.set(key, UNKNOWN);
  // The plan has no types. Blocks are lists of objects, so an object directly under an attribute is treated as a map.
  return { kind: "object", entries, map: depth > 0 && Object.values(json).every(isPrimitive) };
}

/** Returns a resource's prior value, its planned value, and its change if it has one. */
export function readChange({ address, deposed, change }: ResourceChange, at: Position): [Value, Value, PlannedChange?] {
  const prior = marked(change.before, undefined, change.before_sensitive);
  const planned = marked(change.after, change.after_unknown, change.after_sensitive);
  const action = deposed ? undefined : actionOfJsonChange(change.actions);
  if (!action) return [prior, planned];
  const replacePaths = change.replace_paths ?? [];
  const isImport = change.importing ? true : undefined;
  return [prior, planned, { address, action, prior, planned, replacePaths, isImport, source: "given", at }];
}
