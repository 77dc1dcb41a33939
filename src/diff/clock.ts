import type { Both } from "./difference.js";
import { isClockName } from "./shapes.js";

const CLOCK_MINUTE_MS = 60_000;
const CLOCK_DAY_MS = 1440 * CLOCK_MINUTE_MS;

/** A date or time in ISO 8601 or HTTP format, or in seconds or milliseconds since 1970. */
export const TIME_IN_TEXT =
  /(?<![\w.])(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?|\d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d|[12]\d{9}(?:\d{3}|\.\d{1,9})?(?![\w-]))/g;

function isEpoch(text: string): boolean {
  return /^[\d.]+$/.test(text);
}

function instantOf(text: string): number {
  if (isEpoch(text)) return Number(text) * (Number(text) < 1e11 ? 1000 : 1);
  return Date.parse(/:\d\d(?:\.\d+)?$/.test(text) && !/[+-]\d\d:\d\d$/.test(text) ? `${text}Z` : text);
}

/** Whether a time looks chosen by a person: a whole minute, or the last second of an hour. */
function isRound(instant: number): boolean {
  return instant % CLOCK_MINUTE_MS === 0 || (instant + 1000) % (60 * CLOCK_MINUTE_MS) === 0;
}

/** Whether two times were read from a clock. A time that someone chose, such as a deadline, is a real difference. */
export function areClockReadings(name: string, texts: Both<string>, sentAt: Both<number | undefined>): boolean {
  const [before, after] = [instantOf(texts.before), instantOf(texts.after)];
  if (before === after || Number.isNaN(before + after)) return false;
  if (isClockName(name)) return true;
  if (sentAt.before !== undefined && sentAt.after !== undefined) {
    const isDate = texts.before.length === 10 && !isEpoch(texts.before);
    const days = Math.floor(sentAt.after / CLOCK_DAY_MS) - Math.floor(sentAt.before / CLOCK_DAY_MS);
    if (isDate) return after - before === days * CLOCK_DAY_MS;
    if (Math.abs(after - before - (sentAt.after - sentAt.before)) < 10 * CLOCK_MINUTE_MS) return true;
  }
  return !isEpoch(texts.before) && !isRound(before) && !isRound(after);
}

/** Whether a word starts with the time of its request, as the suffix of a generated name does. */
export function startsWithSendTime(word: string, sentAt: number | undefined): boolean {
  const digits = /^(20\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)/;
  const written = digits.exec(word)?.[0].replace(digits, "$1-$2-$3T$4:$5:$6") ?? /^1\d{9}/.exec(word)?.[0];
  return written !== undefined && sentAt !== undefined && Math.abs(instantOf(written) - sentAt) < 60 * CLOCK_MINUTE_MS;
}

const ZIP_IN_BASE64 = "UEsDB";
/** A ZIP file header or directory entry, up to and including its four-byte modification time. */
const ZIP_TIME = /(PK\x03\x04.{6}|PK\x01\x02.{8}).{4}/gs;

/** Whether two base64 texts are the same ZIP archive, built at different times. */
export function areSameZipContent({ before, after }: Both<string>): boolean {
  const timeless = (text: string): string => Buffer.from(text, "base64").toString("latin1").replace(ZIP_TIME, "$1");
  return before.startsWith(ZIP_IN_BASE64) && timeless(before) === timeless(after);
}
