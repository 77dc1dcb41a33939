import { urlDecoded } from "../model/text.js";
import { fitsNesting, isJsonObject, isPrimitive, type Json, type JsonObject } from "../model/value.js";
import { pairOff } from "./elements.js";
import { DIFFERENT, IDENTICAL, type Likeness, likeIn, NOTATIONS, overall } from "./likeness.js";
import { compareText } from "./text.js";

/** A string whose JSON nests deeper than this is compared and shown as plain text. */
const MOST_DOCUMENT_DEPTH = 100;

/** The JSON document in a text, which may be percent-encoded or escaped a second time. */
export function documentOf(text: string): Json | undefined {
  const decoded = /^%(?:7B|5B)/i.test(text) ? urlDecoded(text) : text;
  if (decoded.startsWith('{\\"')) return documentOf(decoded.replace(/\\(["/\\])/g, "$1"));
  if (!/^\s*[{[]/.test(decoded)) return undefined;
  try {
    const json = JSON.parse(decoded) as Json;
    return fitsNesting(json, MOST_DOCUMENT_DEPTH) ? json : undefined;
  } catch {
    return undefined;
  }
}

function isBlank(json: Json): boolean {
  return isPrimitive(json) ? !json : Object.keys(json).length === 0;
}

/** In an Allow statement, the principal "*" is the same as `{ "AWS": "*" }`. In a Deny statement it is not. */
function membersOf(object: JsonObject): JsonObject {
  return object.Principal === "*" && object.Effect === "Allow" ? { ...object, Principal: { AWS: "*" } } : object;
}

function compareObjects(given: JsonObject, kept: JsonObject, depth: number): Likeness {
  const parts = Object.entries(given).map(([key, member]) =>
    Object.hasOwn(kept, key)
      ? compareJson(member, kept[key] ?? null, depth + 1)
      : isBlank(member)
        ? IDENTICAL
        : DIFFERENT,
  );
  const added = Object.keys(kept).filter((key) => !Object.hasOwn(given, key) && !isBlank(kept[key] ?? null));
  // A key that is added to a policy statement changes who may do what, so it is not a harmless default.
  if (given.Effect && added.some((key) => /^(?:Not)?(?:Principal|Action|Resource)$/.test(key))) return DIFFERENT;
  return overall(added.length ? [...parts, likeIn(NOTATIONS.defaults)] : parts);
}

function compareJson(given: Json, kept: Json, depth: number): Likeness {
  if (depth > MOST_DOCUMENT_DEPTH) return DIFFERENT;
  // APIs often return a list of one element as that element alone.
  if (Array.isArray(given) || Array.isArray(kept))
    return pairOff([given].flat(), [kept].flat(), (one, other) => compareJson(one, other, depth + 1));
  if (isJsonObject(given) && isJsonObject(kept)) return compareObjects(membersOf(given), membersOf(kept), depth);
  return isPrimitive(given) && isPrimitive(kept) ? compareText(String(given), String(kept)) : DIFFERENT;
}

/**
 * Compares the document that was `given` to an API with the one that the API `kept`. Returns nothing unless both are
 * JSON documents.
 */
export function compareDocuments(given: string, kept: string): Likeness | undefined {
  const one = documentOf(given);
  const other = one === undefined ? undefined : documentOf(kept);
  if (one === undefined || other === undefined) return undefined;
  const likeness = compareJson(one, other, 0);
  return likeness === IDENTICAL ? likeIn(NOTATIONS.json) : likeness;
}
