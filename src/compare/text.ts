import { isIPv6, SocketAddress } from "node:net";
import { memoized, urlDecoded } from "../model/text.js";
import { DIFFERENT, IDENTICAL, type Likeness, likeIn, NOTATIONS, type Notation } from "./likeness.js";
import { completes, nameTheSame } from "./names.js";
import { sameQuantity } from "./quantity.js";

/** IP protocols have numbers as well as names. */
const PROTOCOLS = new Map(
  Object.entries({ "-1": "all", "*": "all", any: "all", 1: "icmp", 6: "tcp", 17: "udp", 58: "icmpv6" }),
);

/** Percent-encoding, and the octal escapes of DNS names. */
function unescaped(text: string): string {
  return urlDecoded(text).replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
}

function shortIpv6(text: string): string {
  const [address = "", ...length] = text.split("/");
  return address.includes(":") && isIPv6(address)
    ? [new SocketAddress({ address, family: "ipv6" }).address, ...length].join("/")
    : text;
}

/**
 * Normalises network values: a /32 prefix, a range of one port, a protocol's number, and the zeros of an IPv6 address.
 */
function plainNetwork(given: string): string {
  const text = shortIpv6(given);
  return PROTOCOLS.get(text) ?? text.replace(/(?<=[.:][\da-f]{0,4})\/(?:32|128)$/, "").replace(/^(\d{1,10})-\1$/, "$1");
}

/** White space between two words is significant, so only its amount is ignored. */
function plainSpace(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/ ?([,;:=(){}[\]<>]) ?/g, "$1");
}

/**
 * Each function removes one kind of formatting difference. They are applied in turn, because two texts may differ in
 * several.
 */
const REDUCTIONS: [Notation, (text: string) => string][] = [
  [NOTATIONS.encoding, unescaped],
  [NOTATIONS.network, plainNetwork],
  [NOTATIONS.space, plainSpace],
  [NOTATIONS.quotes, (text) => text.replace(/(?<![\w\\])["`]([^"`]*)["`](?!\w)/g, "$1")],
  [NOTATIONS.ending, (text) => text.replace(/(?<=.)[./]$/, "")],
  [NOTATIONS.case, (text) => text.toLowerCase()],
  [NOTATIONS.separators, (text) => text.replace(/(?<=[a-z])[ _-](?=[a-z\d])/gi, "")],
];

function reduced(text: string, without?: Notation): string {
  return REDUCTIONS.reduce((rest, [notation, reduce]) => (notation === without ? rest : reduce(rest)), text);
}

function sameInstant(one: string, other: string): boolean {
  return /^\d{4}-\d\d-\d\d/.test(one) && /^\d{4}-\d\d-\d\d/.test(other) && Date.parse(one) === Date.parse(other);
}

function addsSizeUnit(one: string, other: string): boolean {
  return /^\d+$/.test(one) && other.startsWith(one) && /^[MGT]i?B?$/.test(other.slice(one.length));
}

function encodes(encoded: string, plain: string): boolean {
  return encoded.length > plain.length && encoded.length % 4 === 0 && Buffer.from(plain).toString("base64") === encoded;
}

function isYaml(text: string): boolean {
  return /^(?:(?:---|#.*|)\n){0,50}(?:- )?"?[\w.-]+"?:[ \n]/.test(text) && text.trim().includes("\n");
}

/**
 * How each line's indentation compares with the previous line's, which is significant in YAML. A dash counts as
 * indentation.
 */
function nestingOf(text: string): string {
  const depths = text.split("\n").flatMap((line) => (line.trim() ? [line.search(/[^ -]|$/)] : []));
  return depths.map((depth, at) => Math.sign(depth - (depths[at - 1] ?? depth))).join();
}

const fullyReduced = memoized((text) => reduced(text));

/** Compares two texts that are not documents. */
export function compareText(one: string, other: string): Likeness {
  if (one === other) return IDENTICAL;
  const isOneQuantity = sameQuantity(one, other);
  if (isOneQuantity === false && addsSizeUnit(one, other)) return likeIn(NOTATIONS.completion);
  if (isOneQuantity !== undefined) return isOneQuantity ? likeIn(NOTATIONS.unit) : DIFFERENT;
  if (fullyReduced(one) === fullyReduced(other)) {
    if (isYaml(one) && isYaml(other) && nestingOf(one) !== nestingOf(other)) return DIFFERENT;
    const needed = REDUCTIONS.filter(([notation]) => reduced(one, notation) !== reduced(other, notation));
    return likeIn(...(needed.length ? needed.map(([notation]) => notation) : [NOTATIONS.space]));
  }
  if (sameInstant(one, other)) return likeIn(NOTATIONS.instant);
  const [first, second] = [one.toLowerCase(), other.toLowerCase()];
  if (nameTheSame(first, second)) return likeIn(NOTATIONS.link);
  if (completes(first, second)) return likeIn(NOTATIONS.completion);
  return encodes(one, other) || encodes(other, one) ? likeIn(NOTATIONS.encoding) : DIFFERENT;
}
