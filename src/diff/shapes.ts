// Recognises the field names and values that are generated anew for each run.
import { memoized } from "../model/text.js";
import { wordsOf } from "../model/words.js";

function nameTest(pattern: RegExp): (name: string) => boolean {
  return memoized((name) => pattern.test(wordsOf(name).join(" ")));
}

/** Matches a field that guards against a repeated or concurrent write, or that signs a write. */
export const isTokenName = nameTest(
  /(?:^| )(?:e ?tag|fingerprint|nonce|caller reference|resource version|idempotency(?: key| id)?|(?:request|correlation|trace|mutation|upload) id|(?:client|idempotency|lock|change|sync|update|concurrency|creation|request|csrf) token|(?:amz|goog) signature)$|^(?:signature|sig)$/,
);
export const isPagingName = nameTest(
  /^(?:page|offset|after|continue|skip)$|(?:^| )(?:token|marker|cursor)$|^page number$/,
);
/** Matches a field that holds the id of this or another object. */
export const isIdName = nameTest(/(?:^| )(?:id|uid|uuid|guid|gid|sid|ocid|arn|identifier|accessor|href|link|handle)$/);
/** Matches a field that holds the id of the object that contains it. */
export const isOwnIdName = nameTest(/^(?:id|uid|uuid|guid|gid|sid|iid|node id|accessor)$/);
/** Matches a field that the server increments on each write. */
export const isCounterName = nameTest(/(?:^| )(?:version|revision|rev|generation|serial|index|cas|sha)$/);
export const isClockName = nameTest(/(?:^| )(?:timestamp|created|creation|updated|modified|last)(?: |$)/);
/** Matches a list whose order is significant, such as a command's arguments. */
export const isSequenceName = nameTest(/(?:^| )(?:arg|argument|command|cmd|entry ?point|order|step|stage)$/);
/** Matches a field that gives an element's position among its siblings. */
export const isPositionName = nameTest(
  /(?:^| )(?:priority|precedence|position|order|rank|sequence|seq|(?:rule|sequence) (?:number|no))$/,
);

const UUID_IN_PIECE = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const PIECE = /[\w-]+/g;
const HEX_WORD = /^[\da-f]+$/i;
/** A date in a name, as in `img-20240101`, identifies a release and is not a generated id. */
const DATE = /^20\d\d[01]\d[0-3]\d$/;
const IP_OR_CIDR_VALUE = /^(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{1,4}(?::[\da-f]{0,4}){2,7})(?:\/\d{1,3})?$/i;

export function isDecimal(text: string): boolean {
  return /^\d+$/.test(text);
}

export function isIpAddress(text: string): boolean {
  return IP_OR_CIDR_VALUE.test(text);
}

/** The parts of a path, link, ARN or sentence that may each be an id. */
export function idPiecesOf(text: string): string[] {
  return text.match(PIECE) ?? [];
}

/** The text with each of its pieces replaced. */
export function withPieces(text: string, replace: (piece: string) => string): string {
  return text.replace(PIECE, replace);
}

/** Whether a word switches between letters and digits, or between cases, more often than a real word does. */
export function isRandomMix(word: string): boolean {
  const turns = word.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const humps = word.match(/[a-z](?=[A-Z])/g)?.length ?? 0;
  return word.length >= 5 && (turns >= 3 || turns + humps >= Math.max(3, word.length / 4));
}

function isGeneratedWord(word: string, standsAlone: boolean): boolean {
  // A number on its own is more likely a size. A digest (40 or 64 hex digits) changes only when its content does.
  if (isDecimal(word)) return word.length >= (standsAlone ? 16 : 8) && !DATE.test(word);
  if (HEX_WORD.test(word)) return word.length >= 8 && word.length !== 40 && word.length !== 64;
  return /\d{13}/.test(word) || (!standsAlone && word.length >= 8 && isRandomMix(word));
}

/** Replaces each part that looks like a generated id with `*`, as in `vpc-*`. */
export function skeletonOf(piece: string): string {
  const words = piece.replace(UUID_IN_PIECE, "*").split(/([-_])/);
  return words.map((word) => (isGeneratedWord(word, words.length === 1) ? "*" : word)).join("");
}

/** Whether any part of a text has the shape of a generated id or key. */
export function looksGenerated(text: string): boolean {
  const isRandom = (word: string): boolean => word.length >= 12 && isRandomMix(word);
  return idPiecesOf(text).some((piece) => skeletonOf(piece) !== piece || piece.split(/[-_]/).some(isRandom));
}

/** Whether two pieces differ only in parts that have the shape of a generated id. */
export function haveSameSkeleton(before: string, after: string): boolean {
  const [ones = [], others = []] = [before, after].map((piece) => piece.replace(UUID_IN_PIECE, "*").split(/[-_]/));
  const standsAlone = ones.length === 1;
  // One of two random words may look ordinary by chance.
  const areGenerated = (one: string, other: string): boolean => {
    const count = [one, other].filter((word) => isGeneratedWord(word, standsAlone)).length;
    return count === 2 || (count === 1 && one.length === other.length);
  };
  return (
    ones.length === others.length &&
    ones.every((word, index) => word === others[index] || areGenerated(word, others[index] ?? ""))
  );
}
