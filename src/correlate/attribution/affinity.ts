import { parseBody } from "../../ingest/body/document.js";
import type { Request } from "../../model/exchange.js";
import { objectOf } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";
import { typeWordsOf } from "../identity.js";
import { nounsOf, segmentsOf } from "./tokens.js";

const NAMES_THE_TYPE = 8;

/** Returns how well a resource type's words fit what a request is about, from 0 to 8. */
export function affinityFor(request: Request): (type: string) => number {
  const segments = segmentsOf(request.path);
  const { action, service = "" } = request.call;
  const collections = action ? [nounsOf(request).join("")] : segments.slice(-2).map(stemOf);
  // A resource may be a list in its parent, and is then written under the parent's path.
  const members = action ? [] : Object.keys(objectOf(parseBody(request.body)?.json)).slice(0, 50);
  collections.push(...members.map((member) => `${collections[0]}${stemOf(member)}`));
  const words = new Set([...segments.slice(-4), action ?? "", service].flatMap(wordsOf));
  const known = new Map<string, number>();
  const measure = (type: string): number => {
    const own = typeWordsOf(type);
    if (own.some((_, index) => collections.includes(own.slice(index).join("")))) return NAMES_THE_TYPE;
    const shared = own.filter((word) => words.has(word)).length;
    const last = own.at(-1) ?? "";
    const akin = collections
      .slice(0, 2)
      .some(
        (noun) =>
          noun.length > 3 && (last.endsWith(noun) || noun.endsWith(last) || noun.startsWith(own.slice(-2).join(""))),
      );
    return Math.min(NAMES_THE_TYPE - 2, 2 * shared + (akin ? 2 : 0));
  };
  return (type) => {
    const affinity = known.get(type) ?? measure(type);
    known.set(type, affinity);
    return affinity;
  };
}
