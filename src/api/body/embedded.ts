import { isJsonObject, type Json } from "../../model/value.js";
import { parseJson } from "./json.js";

/** The names under which an API carries a whole resource, or its patch, as a string. */
const CARRIER = /^(?:(?:desired|resource)_?(?:state|model|properties)|patch(?:_?document)?|properties|resource)$/i;

/** Parses a string that is a complete JSON object or list. */
export function embeddedJson(text: string): Json | undefined {
  if (!/^\s{0,80}[{[]/.test(text)) return undefined;
  const { json, complete } = parseJson(text);
  return complete ? json : undefined;
}

/**
 * Replaces a string that carries the whole resource, such as `"DesiredState": "{...}"`, with its parsed JSON. A policy
 * or a definition stays a string, as it is in the plan.
 */
export function unpackResource(json: Json, levels = 2): void {
  if (!isJsonObject(json)) return;
  for (const key in json) {
    const value = json[key] ?? null;
    if (typeof value !== "string") {
      if (levels > 1) unpackResource(value, levels - 1);
    } else if ((value.charCodeAt(0) | 32) === 123 && CARRIER.test(key)) json[key] = embeddedJson(value) ?? value;
  }
}
