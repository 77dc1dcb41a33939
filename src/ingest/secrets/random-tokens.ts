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
const ESCAPED_REST = String.raw`(?:${ESCAPED_JOINT.source})[\w+/-]*`;
const CANDIDATE = new RegExp(
  String.raw`(?<![\w+/-])(?:[\w+/-]{${SHORTEST_TOKEN}}[\w+/-]*|[\w+/-]*${ESCAPED_REST})(?:${ESCAPED_REST}){0,2000}`,
  "g",
);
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

/** A word, a number or a short hexadecimal id is no part of a token, and ends one. */
function isPlain({ text, odd }: Part): boolean {
  if (text.length < 4) return false;
  return HEX.test(text) || odd <= (text.length - 3) / 4;
}

/** Such as `v1` in a path, `sk` in a prefix or a name before its random suffix. It is left readable at a token's ends. */
function isLabel({ text, odd }: Part = { text: "", odd: 0, start: 0, end: 0 }): boolean {
  return /^(?:[a-z]{1,4}\d?|sha\d+|\d+)$/.test(text) || (/^[a-z]+$/.test(text) && 3 * odd < text.length);
}

function tokenOf(parts: Part[]): RandomToken[] {
  while (isLabel(parts[0])) parts.shift();
  while (isLabel(parts.at(-1))) parts.pop();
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
    if (!isPlain(part)) {
      parts.push(part);
      continue;
    }
    tokens.push(...tokenOf(parts));
    parts = [];
    if (text.length >= SHORTEST_HEX && HEX.test(text) && /[a-f]\d/i.test(text)) tokens.push({ start, end: part.end });
  }
  return [...tokens, ...tokenOf(parts)];
});

function lengthAt(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0].length ?? 0;
}

/** Finds the words of a text that a program generated: keys in base62, base64, base32 or hexadecimal, and such ids. */
export function randomTokensIn(text: string): RandomToken[] {
  const found: RandomToken[] = [];
  for (const { 0: candidate, index } of text.matchAll(CANDIDATE)) {
    if (candidate.length < SHORTEST_TOKEN) continue;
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
