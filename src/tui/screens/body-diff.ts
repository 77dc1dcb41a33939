import { parseBody } from "../../api/body/document.js";
import { pairsAsMap } from "../../api/conventions/pairs.js";
import { isPrimitive, type Json, stringify } from "../../model/value.js";

/** One field of a request, and the value returned for it. */
export interface FieldDiff {
  field: string;
  sent: string;
  /** Missing if the response has no such field. */
  returned?: string;
  isSame: boolean;
}

interface BodyField {
  field: string;
  /** The keys of its path, in lower case and singular, innermost first. */
  names: string[];
  text: string;
}

/** At most this many of a request's fields are compared. The pane's title says when there are more. */
export const COMPARED_FIELDS = 2_000;

function collectBodyFields(given: Json, field: string, names: string[], leaves: BodyField[]): void {
  const json = (field ? pairsAsMap(given) : undefined) ?? given;
  if (isPrimitive(json) || !Object.keys(json).length) leaves.push({ field, names, text: stringify(json) });
  else if (Array.isArray(json) && json.every(isPrimitive))
    leaves.push({
      field,
      names,
      text: `[${json
        .map((item) => stringify(item))
        .sort()
        .join(", ")}]`,
    });
  else {
    for (const [key, member] of Object.entries(json)) {
      const own = Array.isArray(json) ? `${field}[${key}]` : field ? `${field}.${key}` : key;
      collectBodyFields(member, own, [key.toLowerCase().replace(/[_-]|s$/g, ""), ...names], leaves);
    }
  }
}

function bodyFieldsOf(text: string): BodyField[] {
  const leaves: BodyField[] = [];
  const document = parseBody({ text, state: "whole" });
  if (document) collectBodyFields(document.json, "", [], leaves);
  return leaves;
}

/** Either body may have an envelope, so two fields match if one's path is a suffix of the other's. */
function distance({ names }: BodyField, other: BodyField): number {
  const isSuffix = names.every((name, at) => name === (other.names[at] ?? name));
  return isSuffix ? Math.abs(names.length - other.names.length) : Number.POSITIVE_INFINITY;
}

function nearest(leaf: BodyField, others: readonly BodyField[]): BodyField | undefined {
  let [best, least]: [BodyField | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
  for (const other of others) {
    const own = distance(leaf, other);
    if (own < least) [best, least] = [other, own];
  }
  return best;
}

/**
 * Pairs each field of a request body with the same field of a response body. Quotes are ignored, because forms and XML
 * have only strings.
 */
export function diffBodies(sentBody: string, returnedBody: string): FieldDiff[] {
  // Fields are indexed by their last two keys as well as the last one, because a long list repeats a key thousands of
  // times.
  const [byName, byPlace] = [new Map<string, BodyField[]>(), new Map<string, BodyField[]>()];
  const file = (index: Map<string, BodyField[]>, key: string, leaf: BodyField): void => {
    const sameName = index.get(key) ?? [];
    if (sameName.push(leaf) === 1) index.set(key, sameName);
  };
  for (const leaf of bodyFieldsOf(returnedBody)) {
    file(byName, leaf.names[0] ?? "", leaf);
    file(byPlace, leaf.names.slice(0, 2).join(" "), leaf);
  }
  const candidatesOf = ({ names: [name = "", parent] }: BodyField): BodyField[] =>
    parent === undefined
      ? (byName.get(name) ?? [])
      : [`${name} ${parent}`, name].flatMap((key) => byPlace.get(key) ?? []);
  return bodyFieldsOf(sentBody)
    .slice(0, COMPARED_FIELDS)
    .map((leaf) => {
      const counterpart = nearest(leaf, candidatesOf(leaf));
      const isSame = leaf.text.replaceAll('"', "") === counterpart?.text.replaceAll('"', "");
      return { field: leaf.field, sent: leaf.text, returned: counterpart?.text, isSame };
    });
}
