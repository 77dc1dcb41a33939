import { urlDecoded } from "../../model/text.js";

type Found = (secret: string) => void;

const LONGEST_SECRET = 20_000;
const SEPARATOR = /(\\{0,7}["'])?\]?( {0,80})(=>|[:=>]) {0,3}(?:cty\.StringVal\(|\[\]string\{|\[(?=\\{0,7}"))?/y;
const OPENING_QUOTE = /(\\{0,7})(["'])/y;
const NEW_VALUE = / (?:->|=>) /y;
const SCHEME = /^(?:Bearer|Basic|Token|token|SSWS|ApiKey|Splunk|GenieKey|Bot|OAuth|Negotiate|NTLM) +(?:token=)?/;
const PARAMETER = /[^&\s"'\\;,<>)\]}]{1,20000}/y;
const REST_OF_LINE = /[^\r\n"\\]{1,20000}/y;
/** A pointer to a secret, a placeholder, or a word that stands where a value is missing. */
const NOT_A_SECRET =
  /^(?:arn:|projects\/|\/subscriptions\/|\$\{|\(|<nil>|map\[|cty\.|(?:true|false|null|nil|none|was|required|optional|enabled|disabled)$)/i;

function isNameCode(code: number): boolean {
  const lower = code | 32;
  return (lower >= 97 && lower <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45;
}

function unescaped(text: string): string {
  try {
    return String(JSON.parse(`"${text}"`));
  } catch {
    return text.replaceAll('\\"', '"');
  }
}

function report(value: string, found: Found): void {
  const secret = value.replace(SCHEME, "");
  if (secret && !NOT_A_SECRET.test(secret) && !secret.startsWith("AWS4-")) found(secret);
}

/** Reads a quoted value, escaped as often as its quote is, and returns where it ends; -1 if there is none. */
function readQuoted(text: string, at: number, found: Found): number {
  OPENING_QUOTE.lastIndex = at;
  const opening = OPENING_QUOTE.exec(text);
  if (!opening) return -1;
  const [whole, slashes = "", quote = '"'] = opening;
  const start = at + whole.length;
  const rest = text.slice(start, start + LONGEST_SECRET);
  let end = rest.indexOf(quote);
  for (; end >= 0; end = rest.indexOf(quote, end + 1)) {
    let before = 0;
    while (rest[end - before - 1] === "\\") before++;
    if (before % (2 * slashes.length + 2) === slashes.length) break;
  }
  // A value that is cut off is secret as far as it goes.
  const raw = end < 0 ? (rest.split("\n", 1)[0] ?? "") : rest.slice(0, end - slashes.length);
  let value = raw;
  for (let layers = slashes.length; value.includes("\\"); layers >>= 1) {
    value = unescaped(value);
    if (!layers) break;
  }
  report(value, found);
  if (raw !== value) report(raw, found);
  return start + (end < 0 ? raw.length : end + 1);
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** `Name: value` is a header or a Go map's entry, but may as well be prose: "reading secret: access denied". */
function readAfterColon(text: string, at: number, name: string, found: Found): number {
  if (text[at - 1] === ":") {
    const value = matchAt(PARAMETER, text, at).replace(/^\[/, "");
    // An ARN's `:secret:name` is no map entry.
    if (text[at - name.length - 2] !== ":" && /[^a-z]/i.test(value) && !SCHEME.test(`${value} `)) report(value, found);
    return at + value.length;
  }
  const line = matchAt(REST_OF_LINE, text, at);
  const value = line.split(": timestamp=", 1)[0]?.trim() ?? "";
  if (/cookie$/i.test(name)) {
    const cookies = value.split("; ").slice(0, /^set/i.test(name) ? 1 : undefined);
    for (const cookie of cookies) report(cookie.slice(cookie.indexOf("=") + 1), found);
  } else if (SCHEME.test(value)) report(value.replace(SCHEME, "").split(" ", 1)[0] ?? "", found);
  else if (value.includes(" ")) return at;
  else if (/[^a-z.,]/i.test(value) || value.length > 15 || name.includes("-")) report(value, found);
  return at + line.length;
}

/** Reads the value after a secret's name, which ends at `at`, and returns where to go on. */
function readValue(text: string, at: number, name: string, found: Found): number {
  SEPARATOR.lastIndex = at;
  const separator = SEPARATOR.exec(text);
  if (!separator) return at;
  const [whole, closingQuote, padding, sign] = separator;
  const start = at + whole.length;
  if (sign === ">") {
    const isOpeningTag = text[at - name.length - 1] === "<";
    const value = isOpeningTag ? (text.slice(start, start + LONGEST_SECRET).split("<", 1)[0] ?? "") : "";
    report(value.trim(), found);
    return start + value.length;
  }
  // An empty hclog field is followed by the next field, not by its value.
  if (sign === "=" && !padding && whole.endsWith(" ")) return start;
  const end = readQuoted(text, start, found);
  if (end >= 0) {
    const arrow = matchAt(NEW_VALUE, text, end);
    return Math.max(end, arrow ? readQuoted(text, end + arrow.length, found) : end);
  }
  if (closingQuote || padding) return start;
  if (sign === ":") return readAfterColon(text, start, name, found);
  const value = matchAt(PARAMETER, text, start);
  report(urlDecoded(value), found);
  if (value.includes("%")) report(value, found);
  return start + value.length;
}

/** Finds values under a secret's name in JSON, XML, forms, headers, HCL and Go dumps, escaped or not. */
export function findNamedSecrets(
  text: string,
  keywords: RegExp,
  isSecretName: (name: string) => boolean,
  found: (secret: string, from: number) => void,
): void {
  let from = 0;
  for (;;) {
    keywords.lastIndex = from;
    if (!keywords.test(text)) return;
    let end = keywords.lastIndex;
    let start = end;
    while (start > from && isNameCode(text.charCodeAt(start - 1))) start--;
    while (isNameCode(text.charCodeAt(end))) end++;
    const name = text.slice(start, end);
    from = name.length <= 120 && isSecretName(name) ? readValue(text, end, name, (secret) => found(secret, end)) : end;
  }
}
