import { memoized } from "../../model/text.js";
import { oddPairsIn } from "./randomness.js";

/** Generators seldom make a shorter credential, and many short names and ids look random. */
const SHORTEST_TOKEN = 16;
/** Hexadecimal has few letters, so only its length tells a key from an id such as `i-0a1b2c3d4e5f67890`. */
const SHORTEST_HEX = 32;
/** A text of shorter parts is a name of abbreviations, such as `gp3-xfs-k8s-x86_64`. */
const SHORTEST_LONG_PART = 9;
/** The share of odd pairs above which a text counts as random. */
const ODD_SHARE = 0.5;

/** What joins the parts of a token: base64's two signs, also as a form or JSON escapes them, and base64url's. */
const JOINT = String.raw`[+/_-]|%2[BFbf]|\\{1,7}(?:/|u002[Bb])`;
const ESCAPED_JOINT = /%2[BFbf]|\\{1,7}(?:\/|u002[Bb])/g;
/** Leaves out the commonest long parts that are plain: a short word, a number and a short hexadecimal id. */
const LONG_PART = new RegExp(
  String.raw`(?<![A-Za-z\d])(?=[A-Za-z\d]{${SHORTEST_LONG_PART}})(?![A-Z]?[a-z]{8,14}(?![A-Za-z\d])|[\da-f]{9,31}(?![A-Za-z\d]))[A-Za-z\d]+`,
  "g",
);
const HEAD = new RegExp(String.raw`(?<=((?:${ESCAPED_JOINT.source}|[\w+/-]){0,100}))`, "y");
const TAIL = new RegExp(String.raw`[\w+/-]*(?:(?:${ESCAPED_JOINT.source})[\w+/-]*){0,2000}`, "y");
const PART = new RegExp(`(?:${JOINT})|([A-Za-z\\d]+)`, "g");
/** The rest of an escape whose first character precedes the candidate: `\n`, `\u003e`, `%20` or a colour's `[0m`. */
const ESCAPE_END = /(?<=\\)(?:[abfnrtv]|x[\da-f]{2}|u[\da-fA-F]{4})|(?<=%)[\dA-Fa-f]{2}|(?<=[[;])\d{1,2}m/y;
const PADDING = /(?:=|%3D|\\{1,7}u003d){1,2}(?!\w)/y;
const HEX = /^(?:[\da-f]+|[\dA-F]+)$/;

/** A stretch of text that looks generated. */
export interface RandomToken {
  start: number;
  end: number;
}

interface Part extends RandomToken {
  text: string;
  odd: number;
}

function isHexToken(text: string): boolean {
  return text.length >= SHORTEST_HEX && HEX.test(text) && /[a-f]\d/i.test(text);
}

/** A word, a number or hexadecimal is no part of a longer token, and ends one. */
function isPlain(text: string, odd: number): boolean {
  return text.length >= 4 && (odd <= (text.length - 3) / 4 || HEX.test(text));
}

const isOddPart = memoized((text): boolean => isHexToken(text) || !isPlain(text, oddPairsIn(text)));

/** Such as `v1` in a path, `sk` in a prefix or a name before its random suffix. It is left readable at a token's ends. */
function isLabel({ text, odd }: Part): boolean {
  return /^(?:[a-z]{1,4}\d?|sha\d+|\d+)$/.test(text) || (/^[a-z]+$/.test(text) && 3 * odd < text.length);
}

function tokenOf(all: Part[]): RandomToken[] {
  const isKept = (part: Part): boolean => !isLabel(part);
  const parts = all.slice(all.findIndex(isKept), all.findLastIndex(isKept) + 1);
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last || !parts.some(({ text }) => text.length >= SHORTEST_LONG_PART)) return [];
  const length = parts.reduce((sum, { text }) => sum + text.length, 0);
  const odd = parts.reduce((sum, part) => sum + part.odd, 0);
  // The longer a text is, the less likely it is to reach a share by chance.
  const share = ODD_SHARE - Math.min(0.15, (length - SHORTEST_TOKEN) / 100);
  const isRandom = length >= SHORTEST_TOKEN && odd >= share * (length - parts.length);
  return isRandom ? [{ start: first.start, end: last.end }] : [];
}

const tokensOfCandidate = memoized((candidate): RandomToken[] => {
  const tokens: RandomToken[] = [];
  let parts: Part[] = [];
  for (const { 1: text, index: start } of candidate.matchAll(PART)) {
    if (!text) continue;
    const part = { text, start, end: start + text.length, odd: oddPairsIn(text) };
    if (!isPlain(text, part.odd)) {
      parts.push(part);
      continue;
    }
    tokens.push(...tokenOf(parts));
    parts = [];
    if (isHexToken(text)) tokens.push({ start, end: part.end });
  }
  return [...tokens, ...tokenOf(parts)];
});

function lengthAt(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0].length ?? 0;
}

/** The next long part, from `from` on, that is not plain. Every token has one, and few other words have. */
function nextOddPart(text: string, from: number): RandomToken | undefined {
  LONG_PART.lastIndex = from;
  for (let match = LONG_PART.exec(text); match; match = LONG_PART.exec(text))
    if (isOddPart(match[0])) return { start: match.index, end: LONG_PART.lastIndex };
  return undefined;
}

/** Finds the words of a text that a program generated: keys in base62, base64, base32 or hexadecimal, and such ids. */
export function randomTokensIn(text: string): RandomToken[] {
  const found: RandomToken[] = [];
  let searched = 0;
  for (let part = nextOddPart(text, 0); part; part = nextOddPart(text, searched)) {
    // The part may start inside an escape, as it does after `%2B`.
    const inside = part.start + SHORTEST_LONG_PART;
    HEAD.lastIndex = inside;
    const index = Math.max(searched, inside - (HEAD.exec(text)?.[1]?.length ?? 0));
    searched = part.end + lengthAt(TAIL, text, part.end);
    const candidate = text.slice(index, searched);
    const skipped = lengthAt(ESCAPE_END, text, index);
    for (const token of tokensOfCandidate(candidate.slice(skipped))) {
      const [start, end] = [index + skipped + token.start, index + skipped + token.end];
      found.push({ start, end: end + lengthAt(PADDING, text, end) });
    }
  }
  return found;
}

/** A token as it is without the escapes of a form or of JSON and without padding, so that all its forms are equal. */
export function plainToken(written: string): string {
  return written.replace(/(?:=|%3D|\\+u003d)+$/, "").replace(ESCAPED_JOINT, (joint) => (/b$/i.test(joint) ? "+" : "/"));
}
