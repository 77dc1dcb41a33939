import { parseBody } from "../../api/body/document.js";
import { type Body, type Header, headerOf } from "../../model/exchange.js";
import type { Splice } from "../framing/entry.js";

/** Longer bodies are not checked: they have hundreds of cuts, so one almost always falls inside a value. */
const MAX_CHARACTERS = 256 * 1024;
const STRING = /"(?:[^"\\]|\\.)*"/g;
const STRING_OR_SPACE = new RegExp(String.raw`(${STRING.source})|\s+`, "g");
const COLON_AFTER_KEY = /\s*:/y;

/** Where in the JSON a cut falls. Whitespace lost between tokens is harmless. */
type CutLocation = "between tokens" | "key" | "value" | "unknown";

function cutLocationsOf({ line, cuts }: Splice, json: string): CutLocation[] {
  // A line may hold more than the body, as in `Request Body: {...}`.
  const start = line.indexOf(json);
  if (start < 0 && !json.includes(line.trim())) return ["unknown"];
  const [text, offsets] = start < 0 ? [line, cuts] : [json, cuts.map((cut) => cut - start)];
  if (offsets.some((offset) => offset < 0 || offset > text.length)) return ["unknown"];
  const locations: CutLocation[] = [];
  for (const { index, 0: literal } of text.matchAll(STRING)) {
    const end = index + literal.length;
    if (!offsets.some((offset) => index < offset && offset < end)) continue;
    COLON_AFTER_KEY.lastIndex = end;
    locations.push(COLON_AFTER_KEY.test(text) ? "key" : "value");
  }
  return locations.length ? locations : ["between tokens"];
}

/**
 * Returns whether a body's values are reliable although its entry was joined from trimmed pieces. If a cut falls inside
 * a JSON key, such as `"Cost Center"`, the parsed body is marked incomplete, so that a missing key is not used as
 * evidence.
 */
export function verifySplicedBody(body: Body, headers: Header[], splices: readonly Splice[]): boolean {
  const length = Number(headerOf({ headers }, "content-length"));
  if (length === Buffer.byteLength(body.text)) return true;
  const document = /^\s*[{[]/.test(body.text) && body.text.length <= MAX_CHARACTERS ? parseBody(body) : undefined;
  if (!document?.complete) return false;
  // Some loggers indent JSON that was sent compact, so also compare the length without whitespace.
  if (length === Buffer.byteLength(body.text.replace(STRING_OR_SPACE, "$1"))) return true;
  const locations = splices.flatMap((splice) => cutLocationsOf(splice, body.text));
  if (locations.includes("value") || locations.includes("unknown")) return false;
  if (locations.includes("key")) body.document = { ...document, complete: false };
  return true;
}
