import { LONGEST_SECRET } from "./credential.js";

export interface Quoted {
  /** As the text has it. */
  raw: string;
  value: string;
  start: number;
  /** The index after its closing quote. */
  end: number;
}

const OPENING_QUOTE = /(\\{0,7})(["'])/y;

function unescaped(text: string): string {
  try {
    return String(JSON.parse(`"${text}"`));
  } catch {
    return text.replaceAll('\\"', '"');
  }
}

/** Reads the string that opens at `at`, escaped as often as its quote is. One that is cut off ends with its line. */
export function readQuoted(text: string, at: number): Quoted | undefined {
  OPENING_QUOTE.lastIndex = at;
  const [opening, slashes = "", quote = '"'] = OPENING_QUOTE.exec(text) ?? [];
  if (!opening) return undefined;
  const start = at + opening.length;
  const rest = text.slice(start, start + LONGEST_SECRET);
  let close = rest.indexOf(quote);
  for (; close >= 0; close = rest.indexOf(quote, close + 1)) {
    let before = 0;
    while (rest[close - before - 1] === "\\") before++;
    if (before % (2 * slashes.length + 2) === slashes.length) break;
  }
  const whole = close < 0 ? rest : rest.slice(0, close - slashes.length);
  const lineEnd = whole.search(/[\r\n]/);
  const raw = lineEnd < 0 ? whole : whole.slice(0, lineEnd);
  let value = raw;
  for (let layers = slashes.length; value.includes("\\"); layers >>= 1) {
    value = unescaped(value);
    if (!layers) break;
  }
  return { raw, value, start, end: start + (close < 0 || lineEnd >= 0 ? raw.length : close + 1) };
}
