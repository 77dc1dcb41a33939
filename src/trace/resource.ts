import { pairsAsMap } from "../api/conventions/pairs.js";
import { agreement, align, areNamedApart, Leaves } from "../compare/alignment.js";
import { isJsonObject, isPrimitive, type Json, objectOf, textOf } from "../model/value.js";
import { stemOf, wordsOf } from "../model/words.js";
import { Field, Scope } from "./fields.js";
import { jsonLeaves } from "./json-leaves.js";
import type { Subject } from "./subject.js";

function ownLeaves({ root, identity }: Subject): Leaves {
  const leaves = new Leaves();
  for (const { name, planned, prior } of root.attributes.values())
    leaves.addValue(prior, name, 0.5).addValue(planned, name);
  const known = root.lists.get("metadata")?.items[0]?.attributes.get("name");
  if (known) leaves.addValue(known.planned, "name");
  for (const name of identity) leaves.addValue(name, "id");
  return leaves;
}

function isListOfObjects({ json }: Field): boolean {
  return Array.isArray(json) && isJsonObject(json[0]);
}

/**
 * Finds the resource in a body. It may be the whole body, or an element of a batch, a listing or a list in its parent.
 * Returns nothing if the body lists such objects without this one.
 */
export function resourceIn(json: Json, subject: Subject, label = ""): Scope | undefined {
  if (isPrimitive(json)) return undefined;
  const whole = new Scope(new Field(label, json), subject);
  const blocks = [...subject.root.lists.keys()].map(stemOf);
  // A longer name, as `bgpPeers` is for a `peer`, counts only if the list has the resource's own name in it.
  const isKind = ({ name, json: items }: Field): boolean =>
    stemOf(name).replace(/set$|list$/, "") === subject.noun ||
    (wordsOf(name).at(-1) === subject.noun &&
      (items as Json[]).some((item) => subject.identity.has(textOf(objectOf(item).name))));
  const lists = Array.isArray(json)
    ? [whole.root]
    : whole.reached
        .map(({ field }) => field)
        .filter((field) => isListOfObjects(field) && !blocks.includes(stemOf(field.name)));
  const ofKind = lists.filter((list) => list === whole.root || isKind(list));
  // A list of one needs no search, because `Scope` flattens it.
  const searched = ofKind.length
    ? ofKind
    : lists.filter(({ json }) => (json as Json[]).length > 1 && !pairsAsMap(json));
  const elements = searched.flatMap((list) => list.elements());
  if (!elements.length) return whole;

  const own = ownLeaves(subject);
  const leaves = elements.map((element) => jsonLeaves(element.json));
  const [index = -1] = align([own], leaves, ofKind.length ? 1 : 4);
  const isOnlyOne = ofKind.length > 0 && leaves.length === 1 && !areNamedApart(own, leaves[0] ?? own);
  const element = elements[isOnlyOne ? 0 : index];
  if (!ofKind.length) {
    const outside = new Leaves();
    for (const { field } of whole.reached) if (isPrimitive(field.json)) jsonLeaves(field.json, outside, field.name);
    if (!element || agreement(own, outside) >= agreement(own, leaves[index] ?? own)) return whole;
  }
  return element ? new Scope(element, subject) : pairsAsMap(json) && whole;
}
