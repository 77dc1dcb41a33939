// A body as a tree of fields, with an index for finding them by name or value.

import { isEnvelope, isFreeForm } from "../api/conventions/envelopes.js";
import { pairIn, pairsAsMap } from "../api/conventions/pairs.js";
import { valueKey } from "../compare/alignment.js";
import { isJsonObject, isPrimitive, type Json } from "../model/value.js";
import { stemOf } from "../model/words.js";
import { indexKeysOf } from "./names.js";
import type { Subject } from "./subject.js";

/** A word or a value that more fields than this share is ignored, because it singles out none of them. */
const MOST_FIELDS_PER_KEY = 40;

export class Field {
  /** An element of a list has its list's name. */
  constructor(
    readonly name: string,
    readonly json: Json,
    readonly parent?: Field,
    readonly index?: number,
  ) {}

  get path(): string {
    const outer = this.parent?.path ?? "";
    if (this.index !== undefined) return `${outer}[${this.index}]`;
    return outer && outer !== "?" ? `${outer}.${this.name}` : outer + this.name;
  }

  /** The names from the root down to this field, without indexes. */
  get names(): string[] {
    const names = this.parent?.names ?? [];
    return this.index === undefined && this.parent ? [...names, this.name] : names;
  }

  /** The objects in this field. XML and single blocks write a list of one as the object itself. */
  elements(): Field[] {
    const { json, name } = this;
    if (Array.isArray(json))
      return json.map((item, index) => new Field(name, item, this, index)).filter((item) => isJsonObject(item.json));
    if (!isJsonObject(json)) return [];
    // The list may have a wrapper, as in `{ "Items": [...], "Quantity": 2 }` or `<rules><rule>`.
    const keys = Object.keys(json).filter((key) => key !== "Quantity");
    const only = keys[0] ?? "";
    const wraps =
      keys.length === 1 && (stemOf(only) === "item" || (only !== name && stemOf(name).startsWith(stemOf(only))));
    if (wraps && !isPrimitive(json[only] ?? null)) return new Field(only, json[only] ?? null, this).elements();
    return keys.length ? [this] : [];
  }
}

/** A field as seen from an object that encloses it. */
export interface Reached {
  field: Field;
  /** The objects between the scope's root and the field, apart from envelopes. */
  via: readonly Field[];
}

function holdsIdentity(json: Json, { identity }: Subject): boolean {
  return isJsonObject(json) && Object.values(json).some((member) => typeof member === "string" && identity.has(member));
}

/** Plain values may travel as objects, such as `[{ "id": "a" }]`. */
function itemMembersOf(item: Json): Json[] {
  return isJsonObject(item) ? Object.values(item) : [item];
}

function addTo<T>(index: Map<string, T[]>, key: string, item: T): void {
  if (!index.get(key)?.push(item)) index.set(key, [item]);
}

/**
 * One object of a body, flattened: its members, and those of its nested objects, one-element lists and lists of pairs.
 */
export class Scope {
  readonly reached: Reached[] = [];
  private readonly byWord = new Map<string, Reached[]>();
  private byValue: Map<string, Reached[]> | undefined;
  private byStem: Map<string, Reached[]> | undefined;

  /** `outer` is the place of `root`: empty for the resource itself. */
  constructor(
    readonly root: Field,
    subject: Subject,
    readonly outer = "",
  ) {
    this.addMembers(root, []);
    for (const { field, via } of this.reached) {
      if (isPrimitive(field.json) || (isFreeForm(field.name) && !isFreeForm(root.name))) continue;
      const wraps =
        isEnvelope(field.name, subject.typeWords) || (!outer && !via.length && holdsIdentity(field.json, subject));
      this.addMembers(field, wraps ? via : [...via, field]);
    }
  }

  placeOf({ field, via }: Reached): string {
    return `${this.outer}${via.map(({ name }) => `${stemOf(name)}.`).join("")}${stemOf(field.name)}`;
  }

  /** Adds to `found` the fields whose names may be similar to this one. */
  namedLike(name: string, found: Set<Reached>): void {
    for (const key of indexKeysOf(name)) {
      const fields = this.byWord.get(key) ?? [];
      for (const reached of fields.length > MOST_FIELDS_PER_KEY ? this.namedExactly(name) : fields) found.add(reached);
    }
  }

  /** The fields that hold this value, alone or in a list. */
  holding(leaf: string | number | bigint): readonly Reached[] {
    if (!this.byValue) {
      this.byValue = new Map();
      for (const reached of this.reached) {
        const { json } = reached.field;
        for (const item of Array.isArray(json) ? json.flatMap(itemMembersOf) : [json])
          if (isPrimitive(item)) addTo(this.byValue, valueKey(item), reached);
      }
    }
    const fields = this.byValue.get(valueKey(leaf)) ?? [];
    return fields.length > MOST_FIELDS_PER_KEY ? [] : fields;
  }

  /** The fields with the same stem, the shallowest first. */
  private namedExactly(name: string): Reached[] {
    if (!this.byStem) {
      this.byStem = new Map();
      for (const reached of this.reached) addTo(this.byStem, stemOf(reached.field.name), reached);
    }
    return this.byStem.get(stemOf(name))?.slice(0, MOST_FIELDS_PER_KEY) ?? [];
  }

  private addMembers(parent: Field, via: readonly Field[]): void {
    const { json } = parent;
    const isSingle = Array.isArray(json) && json.length === 1;
    const owner = isSingle ? new Field(parent.name, json[0] ?? null, parent, 0) : parent;
    const object = Array.isArray(owner.json) ? pairsAsMap(owner.json) : owner.json;
    if (!isJsonObject(object)) return;
    for (const name in object) this.add(new Field(name, object[name] ?? null, owner), via);
    const pair = pairIn(object);
    if (pair) this.add(new Field(pair.name, pair.value, parent), via);
  }

  private add(field: Field, via: readonly Field[]): void {
    const reached = { field, via };
    this.reached.push(reached);
    const keys = indexKeysOf(field.name);
    for (const key of keys) addTo(this.byWord, key, reached);
    // A name such as `enabled` has no word of its own, so it is indexed under its parent's name.
    if (keys[0] === "") for (const key of indexKeysOf(field.parent?.name ?? "")) addTo(this.byWord, key, reached);
  }
}
