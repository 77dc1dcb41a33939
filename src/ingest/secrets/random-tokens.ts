import { memoized } from "../../model/text.js";
import { oddPairsIn } from "./randomness.js";

/** Generated credentials are seldom shorter than this, and many short names and ids look random. */
const SHORTEST_TOKEN = 16;
/** Hexadecimal has few letters, so only length distinguishes a key from an id such as `i-0a1b2c3d4e5f67890`. */
const SHORTEST_HEX = 32;
/** A token needs a part this long. Text with only shorter parts is a name such as `gp3-xfs-k8s-x86_64`. */
const SHORTEST_LONG_PART = 9;
/** Text counts as random if at least this fraction of its character pairs is unusual (see `oddPairsIn`). */
const MIN_ODD_PAIR_FRACTION = 0.5;

/** The separators inside a token: base64's `+` and `/`, also form- or JSON-escaped, and base64url's `-` and `_`. */
const TOKEN_SEPARATOR = String.raw`[+/_-]|%2[BFbf]|\\{1,7}(?:/|u002[Bb])`;
const ESCAPED_TOKEN_SEPARATOR = /%2[BFbf]|\\{1,7}(?:\/|u002[Bb])/g;
/** A long alphanumeric run, excluding the commonest harmless ones: short words, numbers and short hexadecimal ids. */
const LONG_PART = new RegExp(
  String.raw`(?<![A-Za-z\d])(?=[A-Za-z\d]{${SHORTEST_LONG_PART}})(?![A-Z]?[a-z]{8,14}(?![A-Za-z\d])|[\da-f]{9,31}(?![A-Za-z\d]))[A-Za-z\d]+`,
  "g",
);
const HEAD = new RegExp(String.raw`(?<=((?:${ESCAPED_TOKEN_SEPARATOR.source}|[\w+/-]){0,100}))`, "y");
const TAIL = new RegExp(String.raw`[\w+/-]*(?:(?:${ESCAPED_TOKEN_SEPARATOR.source})[\w+/-]*){0,2000}`, "y");
const PART = new RegExp(`(?:${TOKEN_SEPARATOR})|([A-Za-z\\d]+)`, "g");
/** The rest of an escape that starts just before the candidate: `\n`, `\u003e`, `%20` or a colour code's `[0m`. */
const ESCAPE_END = /(?<=\\)(?:[abfnrtv]|x[\da-f]{2}|u[\da-fA-F]{4})|(?<=%)[\dA-Fa-f]{2}|(?<=[[;])\d{1,2}m/y;
const PADDING = /(?:=|%3D|\\{1,7}u003d){1,2}(?!\w)/y;
const SINGLE_CASE_HEX = /^(?:[\da-f]+|[\dA-F]+)$/;

/** A range of text that looks generated. */
export interface RandomToken {
  start: number;
  end: number;
}

interface TokenPart extends RandomToken {
  text: string;
  odd: number;
}

function isHexToken(text: string): boolean {
  return text.length >= SHORTEST_HEX && SINGLE_CASE_HEX.test(text) && /[a-f]\d/i.test(text);
}

/** Whether a part is a word, a number or hexadecimal. Such a part ends a token instead of extending it. */
function isPlain(text: string, odd: number): boolean {
  return text.length >= 4 && (odd <= (text.length - 3) / 4 || SINGLE_CASE_HEX.test(text));
}

const isOddPart = memoized((text): boolean => isHexToken(text) || !isPlain(text, oddPairsIn(text)));

/**
 * Whether a part is a label, such as `v1` in a path, the prefix `sk`, or a name before its random suffix. Labels at
 * either end of a token stay readable.
 */
function isLabel({ text, odd }: TokenPart): boolean {
  return /^(?:[a-z]{1,4}\d?|sha\d+|\d+)$/.test(text) || (/^[a-z]+$/.test(text) && 3 * odd < text.length);
}

function tokenOf(all: TokenPart[]): RandomToken[] {
  const isKept = (part: TokenPart): boolean => !isLabel(part);
  const parts = all.slice(all.findIndex(isKept), all.findLastIndex(isKept) + 1);
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last || !parts.some(({ text }) => text.length >= SHORTEST_LONG_PART)) return [];
  const length = parts.reduce((sum, { text }) => sum + text.length, 0);
  const odd = parts.reduce((sum, part) => sum + part.odd, 0);
  // Longer text is less likely to look random by chance, so its threshold is lower.
  const share = MIN_ODD_PAIR_FRACTION - Math.min(0.15, (length - SHORTEST_TOKEN) / 100);
  const isRandom = length >= SHORTEST_TOKEN && odd >= share * (length - parts.length);
  return isRandom ? [{ start: first.start, end: last.end }] : [];
}

const tokensOfCandidate = memoized((candidate): RandomToken[] => {
  const tokens: RandomToken[] = [];
  let parts: TokenPart[] = [];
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

/** Finds the next long part at or after `from` that is not plain. Every token has such a part, and few words do. */
function nextOddPart(text: string, from: number): RandomToken | undefined {
  LONG_PART.lastIndex = from;
  for (let match = LONG_PART.exec(text); match; match = LONG_PART.exec(text))
    if (isOddPart(match[0])) return { start: match.index, end: LONG_PART.lastIndex };
  return undefined;
}

/** Finds the generated strings in a text: keys and ids in base62, base64, base32 or hexadecimal. */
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

/** Normalises a token by removing form escapes, JSON escapes and padding, so that all its spellings compare equal. */
export function plainToken(written: string): string {
  return written
    .replace(/(?:=|%3D|\\+u003d)+$/, "")
    .replace(ESCAPED_TOKEN_SEPARATOR, (separator) => (/b$/i.test(separator) ? "+" : "/"));
}
