import { interned } from "../../model/text.js";

/** The parsed header of a text log entry. One instance is reused, because nearly every line of a log has a header. */
export class EntryHeader {
  /** The level's first letter: T, D, I, W or E. */
  level = "D";
  /** Where the logger's name, or else the message, starts. */
  start = 0;
  /** The whole line if it starts with a timestamp, otherwise "". */
  stamp = "";
  /**
   * The header has the format used before Terraform 0.15: local time in whole seconds, which cannot be compared with a
   * plugin's timestamps.
   */
  legacy = false;

  /** Reads the header of `line`, if it has one. */
  read(line: string): boolean {
    const first = line ? line.charCodeAt(0) : 0;
    let bracket = 0;
    if (first === 50 || first === 49) bracket = bracketAfterTime(line);
    else if (first !== 91) return false;
    const start = bracket < 0 ? -1 : afterLevel(line, bracket);
    if (start < 0) return false;
    this.level = line.charAt(bracket + 1);
    this.start = start;
    this.stamp = bracket ? line : "";
    this.legacy = bracket === 20;
    return true;
  }
}

/** The index of the level's bracket in a line that starts with one of Terraform's time stamps; else -1. */
export function bracketAfterTime(line: string): number {
  if (line.length < 21 || line.charCodeAt(13) !== 58 || line.charCodeAt(16) !== 58) return -1;
  const afterSeconds = line.charCodeAt(19);
  if (afterSeconds === 32) return line.charCodeAt(4) === 47 && line.charCodeAt(20) === 91 ? 20 : -1;
  if (afterSeconds !== 46) return -1;
  const zone = line.charCodeAt(23);
  const bracket = zone === 90 ? 25 : zone === 43 || zone === 45 ? 29 : -1;
  return bracket > 0 && line.charCodeAt(bracket) === 91 ? bracket : -1;
}

const BRACKETED_LEVEL = /\[(?:(?:TRACE|DEBUG|ERROR)\] ?|(?:INFO|WARN)\] {0,2})/y;

/** The index after the `[LEVEL]` at `bracket` and its padding; -1 if there is none. */
function afterLevel(line: string, bracket: number): number {
  // Fast path: after a timestamp, any five characters in brackets are accepted as a level.
  if (bracket > 0 && line.charCodeAt(bracket + 6) === 93)
    return bracket + (line.charCodeAt(bracket + 7) === 91 ? 7 : 8);
  BRACKETED_LEVEL.lastIndex = bracket;
  return BRACKETED_LEVEL.test(line) ? BRACKETED_LEVEL.lastIndex : -1;
}

const GO_TIME = String.raw`\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d{1,9})?(?: |$)(?:\S{1,200}\.(?:go|s):\d+: )?`;
const GO_LOG_LEVEL = "(?:VERBOSE|TRACE|DEBUG|INFO|WARN|ERROR)";
/** `[ERROR]` stays in the message, because it distinguishes an error about a call from the log of the call itself. */
const GO_LOG_HEADER = new RegExp(
  String.raw`(?:${GO_LOG_LEVEL}:? (?=\d))?${GO_TIME}(?:\[(?:TRACE|DEBUG|INFO|WARN|Debug|Info)\] {0,2})?`,
  "y",
);

/** The index after the header that Go's standard logger writes, with or without a level; 0 if there is none. */
export function afterGoHeader(line: string): number {
  if (line.length < 19) return 0;
  const first = line.charCodeAt(0);
  if (first === 50 ? line.charCodeAt(4) !== 47 : first < 68 || first > 87 || line.charCodeAt(1) > 90) return 0;
  GO_LOG_HEADER.lastIndex = 0;
  return GO_LOG_HEADER.test(line) ? GO_LOG_HEADER.lastIndex : 0;
}

/** The index after the time and level that a plugin's own logger put inside the message; 0 if it put none. */
export function afterInnerHeader(message: string): number {
  const first = message ? message.charCodeAt(0) : 0;
  if (first === 91) return Math.max(0, afterLevel(message, 0));
  const bracket = first === 50 && message.charCodeAt(4) === 45 ? bracketAfterTime(message) : -1;
  return bracket > 0 ? Math.max(bracket, afterLevel(message, bracket)) : afterGoHeader(message);
}

let lastSecond = { text: "\n", zone: "", time: Number.NaN };

/** The time at the start of `stamp`, in milliseconds. Parsing a date is slow, so each second is parsed once. */
export function timeOf(stamp: string): number | undefined {
  const space = stamp.indexOf(" ", 19);
  const end = space < 0 ? stamp.length : space;
  const hasFraction = stamp.startsWith(".", 19);
  let zoneAt = hasFraction ? 20 : 19;
  let fraction = 0;
  for (let unit = 100; hasFraction && zoneAt < end; zoneAt++, unit /= 10) {
    const digit = stamp.charCodeAt(zoneAt) - 48;
    if (digit < 0 || digit > 9) break;
    fraction += digit * unit;
  }
  const zone = stamp.slice(zoneAt, end);
  if (zone !== lastSecond.zone || !stamp.startsWith(lastSecond.text)) {
    const text = interned(stamp.slice(0, 19));
    lastSecond = { text, zone, time: Date.parse(text + zone) };
  }
  return Number.isNaN(lastSecond.time) ? undefined : lastSecond.time + Math.round(fraction);
}

const PLUGIN_CLOCK = "timestamp=";

/** The index of the `timestamp=` field that ends every entry a plugin logged through hclog; -1 if there is none. */
export function pluginClockAt(text: string): number {
  if (text.length < PLUGIN_CLOCK.length + 24) return -1;
  const last = text.charCodeAt(text.length - 1);
  // The time is 24 characters long in UTC, and otherwise 28, or 30 with its quotes.
  const at = text.length - PLUGIN_CLOCK.length - (last === 90 ? 24 : last === 34 ? 30 : 28);
  return at >= 0 && text.charCodeAt(at + 9) === 61 && text.startsWith(PLUGIN_CLOCK, at) ? at : -1;
}
