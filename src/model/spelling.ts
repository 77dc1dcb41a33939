import { urlDecoded } from "./text.js";
import { isJsonObject, isPrimitive, type Json } from "./value.js";

const SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const SCALES: Record<string, number> = {
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};
/** IP protocols have numbers as well as names. */
const PROTOCOLS = new Map([
  ["-1", "all"],
  ["*", "all"],
  ["any", "all"],
  ["1", "icmp"],
  ["6", "tcp"],
  ["17", "udp"],
  ["58", "icmpv6"],
]);
const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

export function isNumeric(text: string): boolean {
  return text.length < 40 && NUMBER.test(text);
}

/** Every number that a text may stand for: itself, a file mode, a duration in seconds, or a quantity with a suffix. */
function magnitudesOf(text: string): number[] {
  if (text.length > 40 || !/^[-P\d]/.test(text)) return [];
  if (isNumeric(text)) return /^0[0-7]{3}$/.test(text) ? [Number(text), Number.parseInt(text, 8)] : [Number(text)];
  const magnitudes: number[] = [];
  const duration = text
    .replace(/^P(?=[\dT])/, "")
    .replace("T", "")
    .toLowerCase();
  if (/^(?:\d+(?:\.\d+)?(?:ms|[smhdw]))+$/.test(duration)) {
    const parts = [...duration.matchAll(/([\d.]{1,40})(ms|[smhdw])/g)];
    magnitudes.push(parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS[unit] ?? 0), 0));
  }
  const [, count, suffix = ""] = /^([\d.]+)(m|k|[KMGT]i?)B?$/.exec(text) ?? [];
  if (count) magnitudes.push(Number(count) * (SCALES[suffix] ?? 1e3));
  return magnitudes;
}

function sameMagnitude(one: string, other: string): boolean {
  // Long integers are ids, and a double cannot tell neighbours apart.
  if (/^\d{16,}$/.test(one)) return false;
  const others = magnitudesOf(other);
  // Single-precision floats come back with noise after the seventh digit.
  const close = (first: number, second: number): boolean =>
    first === second ||
    (!(Number.isInteger(first) && Number.isInteger(second)) && Math.abs(first - second) < Math.abs(first) * 1e-6);
  return magnitudesOf(one).some((first) => others.some((second) => close(first, second)));
}

/** Case, spacing, separators, quotes, a closing dot or slash, a single host's prefix length, and a range of one. */
function canonical(text: string): string {
  const bare = text
    .trim()
    .toLowerCase()
    .replace(/^"(.*)"$/s, "$1")
    .replace(/(?:\/32|\/128|[./])$/, "")
    .replace(/^(\d{1,10})-\1$/, "$1");
  return PROTOCOLS.get(bare) ?? (/^[a-z]/.test(bare) ? bare.replace(/[\s_-]/g, "") : bare.replace(/\s/g, ""));
}

/** Whether two links differ only in their host and API version, or in that one has the project's number for its id. */
function sameLink(one: string, other: string): boolean {
  const [first, second] = [one, other].map((link) => /(?:^|\/)projects\/([^/]+)(\/.+)$/.exec(link.slice(0, 2000)));
  if (!first || !second || first[2] !== second[2]) return false;
  return first[1] === second[1] || /^\d+$/.test(first[1] ?? "") !== /^\d+$/.test(second[1] ?? "");
}

/** What may stand before a name in its full form: the rest of a link or an ARN, or the collection that it is in. */
const QUALIFIER =
  /^(?:arn:|https?:\/\/|\/\/|\/subscriptions\/|projects\/|docker\.io\/).*[/:]$|(?:^|\/)(?:[a-z]{2,40}s|alias|global)\/$|^[a-z]{2,10}:\/\/$/;

/** Whether `long` is `short` in full: its link, its ARN, its qualified name, or its exact version. */
function qualifies(long: string, short: string): boolean {
  if (!short || long.length <= short.length) return false;
  if (long.endsWith(short)) return QUALIFIER.test(long.slice(0, -short.length) + (short.startsWith("/") ? "/" : ""));
  if (!long.startsWith(short)) return false;
  const rest = long.slice(short.length);
  return /^\d+(?:\.\d+)?$/.test(short)
    ? /^\.\d+[.-]\w/.test(rest) || (short.includes(".") && /^[.-]\w/.test(rest))
    : /^(?::\*|:latest|\.[a-z0-9.-]+\.)$/.test(rest);
}

/** The JSON document that a text holds, be it percent-encoded. */
export function documentOf(text: string): Json | undefined {
  const decoded = /^%(?:7B|5B)/i.test(text) ? urlDecoded(text) : text;
  if (!/^\s*[{[]/.test(decoded) || /[{[]{100}/.test(decoded)) return undefined;
  try {
    return JSON.parse(decoded) as Json;
  } catch {
    return undefined;
  }
}

/** Whether a JSON document keeps all that `given` says. APIs reorder, unwrap lists of one, and add defaults. */
function keeps(kept: Json | undefined, given: Json, depth = 0): boolean {
  if (depth > 100) return false;
  if (kept === undefined) return isPrimitive(given) ? !given : Object.keys(given).length === 0;
  if (Array.isArray(given) || Array.isArray(kept)) {
    const [keptItems, givenItems] = [[kept].flat(), [given].flat()];
    if (keptItems.length !== givenItems.length) return false;
    const isKept = (item: Json, index: number): boolean =>
      keeps(keptItems[index], item, depth + 1) ||
      (keptItems.length < 200 && keptItems.some((other) => keeps(other, item, depth + 1)));
    return givenItems.every(isKept);
  }
  if (isPrimitive(given)) return isPrimitive(kept) && sameSpelling(String(given), String(kept));
  return isJsonObject(kept) && Object.entries(given).every(([key, member]) => keeps(kept[key], member, depth + 1));
}

/** Percent-encoding, and the octal escapes of DNS names. */
function unescaped(text: string): string {
  return urlDecoded(text).replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
}

function sameInstant(one: string, other: string): boolean {
  return /^\d{4}-\d\d-\d\d/.test(one) && /^\d{4}-\d\d-\d\d/.test(other) && Date.parse(one) === Date.parse(other);
}

/** Whether `actual` is only another spelling of `planned`. */
export function sameSpelling(planned: string, actual: string): boolean {
  if (planned === actual) return true;
  const [plannedDocument, actualDocument] = [documentOf(planned), documentOf(actual)];
  if (plannedDocument !== undefined && actualDocument !== undefined) return keeps(actualDocument, plannedDocument);
  // As text, 1.10 is a version, and not 1.1.
  if (isNumeric(planned) && isNumeric(actual))
    return sameMagnitude(planned, actual) && ![planned, actual].some((text) => /^[1-9]\d*\.[1-9]0$/.test(text));
  if (canonical(planned) === canonical(actual) || sameMagnitude(planned, actual) || sameInstant(planned, actual))
    return true;
  const [one, other] = [planned.toLowerCase(), actual.toLowerCase()];
  if (qualifies(one, other) || qualifies(other, one)) return true;
  if (sameLink(one, other)) return true;
  const encodes = (text: string, plain: string): boolean =>
    Buffer.from(plain).toString("base64") === text || canonical(unescaped(text)) === canonical(plain);
  return encodes(actual, planned) || encodes(planned, actual);
}
