import type { ListValue } from "../../model/value.js";
import { isJsonObject, isPrimitive, type Json, type JsonObject } from "../../model/value.js";
import { stemOf } from "../../model/words.js";
import { isEnvelope, isFreeForm } from "../conventions/envelopes.js";
import { pairIn, pairsAsMap } from "../conventions/pairs.js";
import { signatureOf } from "./names.js";
import type { Subject } from "./subject.js";

/** A member of a body's tree. */
export class Field {
  /** What has been worked out about it, for the next attribute to use. */
  reach: Reached[] | undefined;
  alignments: Map<ListValue, (Field | undefined)[]> | undefined;

  /** An element of a list has its list's name. */
  constructor(
    readonly name: string,
    readonly json: Json,
    readonly parent?: Field,
    readonly index?: number,
  ) {}
}

/** A field as seen from an object that encloses it. */
export interface Reached {
  field: Field;
  /** The objects on the way that are more than envelopes. */
  via: readonly string[];
  depth: number;
  signature: number;
}

export function pathOf(field: Field): string {
  const parent = field.parent ? pathOf(field.parent) : "";
  if (field.index !== undefined) return `${parent}[${field.index}]`;
  return parent ? `${parent}.${field.name}` : field.name;
}

export function namesOf(field: Field): string[] {
  const names = field.parent ? namesOf(field.parent) : [];
  return field.index === undefined && field.name ? [...names, field.name] : names;
}

/** The objects that a field holds. XML and one-item blocks write a list of one as the object itself. */
export function elementsOf(field: Field): Field[] {
  const { json, name } = field;
  if (Array.isArray(json))
    return json
      .map((item, index) => new Field(name, item, field, index))
      .filter((element) => isJsonObject(element.json));
  if (!isJsonObject(json)) return [];
  // A list that is wrapped with its length, or under the name of its members.
  const keys = Object.keys(json).filter((key) => key !== "Quantity");
  const only = keys[0] ?? "";
  const wraps =
    keys.length === 1 && (stemOf(only) === "item" || (only !== name && stemOf(name).startsWith(stemOf(only))));
  if (wraps && !isPrimitive(json[only] ?? null)) return elementsOf(new Field(only, json[only] ?? null, field));
  return keys.length ? [field] : [];
}

function isSubject(object: JsonObject, subject: Subject): boolean {
  return Object.values(object).some((member) => typeof member === "string" && subject.identity.has(member));
}

/** The element of a list that is the resource, or the only one. */
function ownElement(list: Field, subject: Subject): Field | undefined {
  const elements = elementsOf(list);
  if (elements.length < 2) return elements[0];
  const own = elements.filter(({ json }) => isJsonObject(json) && isSubject(json, subject));
  return own.length === 1 ? own[0] : undefined;
}

/** The part of a body that is the resource. Some are elements of a list in a parent object, which is written whole. */
export function resourceIn(json: Json, subject: Subject): Field | undefined {
  const root = new Field("", json);
  if (Array.isArray(json)) return json.length ? ownElement(root, subject) : root;
  if (!isJsonObject(json)) return undefined;
  const name = Object.keys(json).find((key) => stemOf(key) === subject.noun && Array.isArray(json[key]));
  if (name === undefined) return root;
  const list = new Field(name, json[name] ?? null, root);
  const isOwnBlock =
    !isPrimitive(subject.planned) &&
    subject.planned.kind === "object" &&
    [...subject.planned.entries.keys()].some((key) => stemOf(key) === subject.noun);
  return elementsOf(list).length && !isOwnBlock ? ownElement(list, subject) : root;
}

const MOST_FIELDS = 5_000;

function reached(field: Field, via: readonly string[], depth: number): Reached {
  return { field, via, depth, signature: signatureOf(field.name) };
}

/** Every field that may be an attribute of `scope`, nearest first. */
export function reachOf(scope: Field, subject: Subject): Reached[] {
  scope.reach ??= fieldsUnder(scope, subject);
  return scope.reach;
}

function fieldsUnder(scope: Field, subject: Subject): Reached[] {
  const found: Reached[] = [];
  const addMembers = (parent: Field, object: JsonObject, via: readonly string[], depth: number): void => {
    for (const name in object) found.push(reached(new Field(name, object[name] ?? null, parent), via, depth));
    const pair = pairIn(object);
    if (pair) found.push(reached(new Field(pair.name, pair.value, parent), via, depth));
  };
  if (isJsonObject(scope.json)) addMembers(scope, scope.json, [], 0);
  for (const { field, via, depth } of found) {
    if (isPrimitive(field.json) || isFreeForm(field.name) || found.length > MOST_FIELDS) continue;
    const map = Array.isArray(field.json) ? pairsAsMap(field.json) : undefined;
    const inner = Array.isArray(field.json) && !map ? ownElement(field, subject) : field;
    const object = map ?? inner?.json;
    if (!inner || !isJsonObject(object)) continue;
    const wraps =
      isEnvelope(field.name, subject.typeWords) || (!scope.parent && inner === field && isSubject(object, subject));
    addMembers(inner, object, wraps ? via : [...via, stemOf(field.name)], depth + 1);
  }
  return found;
}
