import { parseBody } from "../../api/body/document.js";
import type { Apply } from "../../model/operation.js";
import { lastSegment, urlDecoded } from "../../model/text.js";
import { objectOf, textOf, type Value } from "../../model/value.js";
import { wordsOf } from "../../model/words.js";

const LINK = /^(?:https?:\/\/|arn:|\/?(?:projects|subscriptions)\/)/;
const IP_ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{1,4}(?::[\da-f]{0,4}){2,7})(?:\/\d{1,3})?$/i;
const DIGEST = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64})$/;
const DATED = /\d{8}[a-z]?$/;

/**
 * Whether `actual` is what `planned` stands for: the IP address behind a link, "15.7" for the version "15",
 * `linux-12-v20240910` for the family `linux-12`, or the digest that a state keeps in place of a script.
 */
export function isResolvedForm(name: string, planned: Value, actual: Value): boolean {
  if (typeof planned !== "string" || typeof actual !== "string" || !planned) return false;
  if (IP_ADDRESS.test(actual) && LINK.test(planned)) return true;
  if (DIGEST.test(actual)) return /\s/.test(planned);
  if (wordsOf(name).includes("version") && actual.startsWith(`${planned}.`)) return true;
  return !DATED.test(planned) && DATED.test(actual) && lastSegment(actual).startsWith(`${lastSegment(planned)}-`);
}

/** Whether the provider looked `planned` up, as in `GET /images/family/linux`, and the object found is `actual`. */
export function wasLookedUp({ exchanges }: Apply, planned: Value, actual: Value): boolean {
  if (typeof planned !== "string" || typeof actual !== "string" || !planned || !actual) return false;
  return exchanges.some(({ intent, isReliable, request, response }, at) => {
    if (intent !== "read" || !isReliable || !response || urlDecoded(lastSegment(request.path)) !== lastSegment(planned))
      return false;
    // A read of the resource's own object, by a name that the API then changed, is no look-up.
    if (exchanges.slice(0, at).some((other) => other.intent === "write")) return false;
    const { id, name } = objectOf(parseBody(response.body)?.json);
    return [id, name].some((own) => lastSegment(textOf(own)) === lastSegment(actual));
  });
}
