import { parseBody } from "../../api/body/document.js";
import { typeWordsOf } from "../../api/identity.js";
import type { Request } from "../../model/exchange.js";
import { objectOf } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";
import { nounsOf, segmentsOf } from "./tokens.js";

export const NAMES_THE_TYPE = 8;

/** What a request says of the kind of thing that it is about. */
interface Topic {
  /** Its action's noun, or the end of its path. */
  nouns: string[];
  /** A resource may be a list in its parent, and is then written under the parent's path. */
  parts: string[];
  words: Set<string>;
}

function topicOf(request: Request): Topic {
  const segments = segmentsOf(request.path);
  const { action, service = "" } = request.call;
  const nouns = action ? [nounsOf(request).join("")] : segments.slice(-2).map(stemOf);
  // What `AttachPolicy` makes is a `policy_attachment`.
  if (action) nouns.push(nouns[0] + (wordsOf(action)[0] ?? "").replace(/e?$/, (e) => (e ? "ion" : "ment")));
  const members = action ? [] : Object.keys(objectOf(parseBody(request.body)?.json)).slice(0, 50);
  const words = new Set<string>();
  for (const name of [...segments.slice(-4), action ?? "", service]) for (const word of wordsOf(name)) words.add(word);
  return { nouns, parts: members.map((member) => `${nouns[0]}${stemOf(member)}`), words };
}

function measure(type: string, { nouns, parts, words }: Topic): number {
  const own = typeWordsOf(type);
  let tail = "";
  for (const word of own.toReversed()) {
    tail = word + tail;
    if (nouns.includes(tail) || parts.includes(tail)) return NAMES_THE_TYPE;
  }
  const shared = own.filter((word) => words.has(word)).length;
  const last = own.at(-1) ?? "";
  const isRelated = nouns.some(
    (noun) =>
      noun.length > 3 && (last.endsWith(noun) || noun.endsWith(last) || noun.startsWith(own.slice(-2).join(""))),
  );
  return Math.min(NAMES_THE_TYPE - 2, 2 * shared + (isRelated ? 2 : 0));
}

/** Returns how well a resource type's words fit what a request is about, from 0 to 8. */
export function affinityFor(request: Request): (type: string) => number {
  let topic: Topic | undefined;
  const known = new Map<string, number>();
  return (type) => {
    if (request.call.resourceType === type) return NAMES_THE_TYPE;
    topic ??= topicOf(request);
    const affinity = known.get(type) ?? measure(type, topic);
    known.set(type, affinity);
    return affinity;
  };
}

/** Whether a write makes a new object of a type: it posts to the type's collection, or its action says so. */
export function creates(request: Request, type: string): boolean {
  const { action } = request.call;
  const isNew = action ? /^(?:Create|Put|Run|Register|Allocate)/.test(action) : /^P(?:OS|U)T$/.test(request.method);
  return (
    isNew &&
    typeWordsOf(type)
      .join("")
      .endsWith(nounsOf(request).at(-1) ?? " ")
  );
}

/** Whether a request's path ends at an object that a type is only a part of, as `routers/a` does for `router_nat`. */
export function isPartOfParent(type: string, { path, method }: Request): boolean {
  return method !== "POST" && typeWordsOf(type).at(-2) === stemOf(segmentsOf(path).at(-2) ?? "");
}
