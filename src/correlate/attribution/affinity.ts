import { parseBody } from "../../api/body/document.js";
import { typeWordsOf } from "../../api/identity.js";
import type { Request } from "../../model/exchange.js";
import { objectOf } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";
import { nounsOf, segmentsOf } from "./tokens.js";

export const NAMES_THE_TYPE = 8;

/** What a request shows about the kind of object that it is for. */
interface Topic {
  /** The noun of the request's action, or the last segments of its path. */
  nouns: string[];
  /**
   * The noun joined with each key of the body. A `router_nat` is written as the list `nats` under its router's path.
   */
  parts: string[];
  words: Set<string>;
}

function topicOf(request: Request): Topic {
  const segments = segmentsOf(request.path);
  const { action, service = "" } = request.call;
  const nouns = action ? [nounsOf(request).join("")] : segments.slice(-2).map(stemOf);
  // The type may be named after the verb: `AttachPolicy` creates a `policy_attachment`.
  if (action) nouns.push(nouns[0] + (wordsOf(action)[0] ?? "").replace(/e?$/, (e) => (e ? "ion" : "ment")));
  const members = action ? [] : Object.keys(objectOf(parseBody(request.body)?.json)).slice(0, 50);
  const words = new Set<string>();
  for (const name of [...segments.slice(-4), action ?? "", service]) for (const word of wordsOf(name)) words.add(word);
  return { nouns, parts: members.map((member) => `${nouns[0]}${stemOf(member)}`), words };
}

function measureAffinity(type: string, { nouns, parts, words }: Topic): number {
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

/** Returns a function that scores how well a resource type's name fits the request, from 0 to 8. */
export function affinityFor(request: Request): (type: string) => number {
  let topic: Topic | undefined;
  const known = new Map<string, number>();
  return (type) => {
    if (request.call.resourceType === type) return NAMES_THE_TYPE;
    topic ??= topicOf(request);
    const affinity = known.get(type) ?? measureAffinity(type, topic);
    known.set(type, affinity);
    return affinity;
  };
}

/** Whether a write creates an object of this type, as `POST /widgets` or `CreateWidget` does for `acme_widget`. */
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

/** Whether the request's path ends at the parent object of this type, as `routers/a` does for `router_nat`. */
export function isPartOfParent(type: string, { path, method }: Request): boolean {
  return method !== "POST" && typeWordsOf(type).at(-2) === stemOf(segmentsOf(path).at(-2) ?? "");
}
