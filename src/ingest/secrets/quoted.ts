export interface Quoted {
  /** The content as written, with its escapes. */
  raw: string;
  value: string;
  start: number;
  /** The index after its closing quote. */
  end: number;
}

const OPENING_QUOTE = /(\\{0,7})(["'])/y;
const STOP = /["'\r\n]/g;

function unescapeJsonString(text: string): string {
  try {
    return String(JSON.parse(`"${text}"`));
  } catch {
    return text.replaceAll('\\"', '"');
  }
}

/** Finds the closing quote, which is escaped as deeply as the opening quote. Falls back to the end of the line. */
function closeOf(text: string, start: number, quote: string, slashes: number): number {
  STOP.lastIndex = start;
  while (STOP.test(text)) {
    const at = STOP.lastIndex - 1;
    if (text[at] === "\r" || text[at] === "\n") return at;
    let before = 0;
    while (text[at - before - 1] === "\\") before++;
    if (text[at] === quote && before % (2 * slashes + 2) === slashes) return at;
  }
  return text.length;
}

/**
 * Reads the string that opens at `at`, undoing as many escape layers as its quote has. A truncated string ends at the
 * end of its line.
 */
export function readQuoted(text: string, at: number): Quoted | undefined {
  OPENING_QUOTE.lastIndex = at;
  const [opening, slashes = "", quote = '"'] = OPENING_QUOTE.exec(text) ?? [];
  if (!opening) return undefined;
  const start = at + opening.length;
  const stop = closeOf(text, start, quote, slashes.length);
  const isClosed = text[stop] === quote;
  const raw = text.slice(start, isClosed ? stop - slashes.length : stop);
  let value = raw;
  for (let layers = slashes.length; value.includes("\\"); layers >>= 1) {
    value = unescapeJsonString(value);
    if (!layers) break;
  }
  return { raw, value, start, end: isClosed ? stop + 1 : stop };
}

/** Regex source for the text between two strings of a list: a quote, a comma, and any line break and log prefix. */
export const NEXT_ITEM = String.raw`\\{0,7}",(?:: timestamp=\S+)?(?:\s|\\{1,7}n|\||(?<=\n)[^\n"]{0,200}terraform-provider-\S{1,200}:){0,200}`;
