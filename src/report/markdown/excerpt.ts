import { parseJson } from "../../api/body/json.js";
import type { Finding } from "../../model/finding.js";
import type { ProofPart } from "../../model/proof.js";
import { isPrimitive, type Json, stringify } from "../../model/value.js";
import { stemOf } from "../../model/words.js";

/**
 * The size limits to try in turn. A member unrelated to the finding's field is kept only up to this many characters.
 */
const MEMBER_SIZES = [Number.POSITIVE_INFINITY, 2000, 300, 60];

type IsWanted = (key: string) => boolean;

function holdsWanted(json: Json, isWanted: IsWanted): boolean {
  return !isPrimitive(json) && Object.entries(json).some(([key, item]) => isWanted(key) || holdsWanted(item, isWanted));
}

function pruned(json: Json, size: number, isWanted: IsWanted): Json {
  if (stringify(json).length <= size) return json;
  if (isPrimitive(json) || !holdsWanted(json, isWanted)) return "…";
  if (Array.isArray(json)) return json.map((item) => pruned(item, size, isWanted));
  const members = Object.entries(json).map(([key, item]) => [key, isWanted(key) ? item : pruned(item, size, isWanted)]);
  return Object.fromEntries(members);
}

function shortenedBody(body: string, room: number, isWanted: IsWanted): string {
  if (body.length <= room) return body;
  const { json, complete } = parseJson(body);
  for (const size of complete ? MEMBER_SIZES : []) {
    const text = stringify(pruned(json, size, isWanted));
    if (text.length <= room && text !== '"…"') return text;
  }
  return `${body.slice(0, room)}\n[truncated...]`;
}

/**
 * Renders a finding's proof as log text, in about `room` characters. Parts unrelated to the finding are dropped first.
 */
export function excerptOf(parts: readonly ProofPart[], { attribute = "", evidence }: Finding, room: number): string {
  const paths = [attribute, ...evidence.flatMap(({ field }) => field ?? [])];
  const names = new Set(paths.map((path) => stemOf(path.split(/[^\w-]+/).findLast((step) => /\D/.test(step)) ?? "")));
  const isWanted = (key: string): boolean => stemOf(key) !== "" && names.has(stemOf(key));
  const bodies = parts.flatMap(({ body }) => body || []);
  const textRoom = bodies.length ? room / 2 : room;
  const textSize = parts.reduce((sum, { text }) => sum + text.length, 0);
  const longest = textSize <= textRoom ? textRoom : textRoom / parts.filter(({ text }) => text.length > 200).length;
  const bodyRoom = (room - Math.min(textSize, textRoom)) / bodies.length;
  return parts
    .flatMap(({ text, body }) => [
      text.length > longest ? `${text.slice(0, longest)}…` : text,
      ...(body ? [shortenedBody(body, Math.floor(bodyRoom), isWanted)] : []),
    ])
    .join("\n");
}
