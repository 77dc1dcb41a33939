import type { MessageSide } from "../../http/drafts.js";
import { HTTP_METHOD_PATTERN } from "../../http/message.js";

const REASON =
  "OK|Created|Accepted|No Content|Partial Content|Moved Permanently|Found|See Other|Not Modified|Bad Request|Unauthorized|Forbidden|Not Found|Method Not Allowed|Conflict|Gone|Precondition Failed|Unprocessable (?:Entity|Content)|Too Many Requests|Internal Server Error|Bad Gateway|Service Unavailable|Gateway Time-?out";
const STATUS_CODE_PATTERN = String.raw`[1-5]\d\d(?![\w/%-]|\.\d| ?(?:bytes|ms|items|results|chars))(?: (?:${REASON}))?`;
const STATUS_WORD = String.raw`HTTP/[\d.]+|HTTP|(?:http)?status(?:[ _-]?code)?|code|resp(?:onse)?(?:code|status)?|returned|responded(?: with)?|received|got`;
/** The start of a word, also inside a name such as `http_status`. */
const WORD_START = "(?<![a-z])";
const JSON_GAP = String.raw`(?:\s|(?<=\n)[<>]){0,200}`;

/** The tokens that indicate an HTTP call. If two match at the same position, the one listed first wins. */
const TOKEN_PATTERNS = {
  json: String.raw`\{${JSON_GAP}["}]|\[${JSON_GAP}(?:\{${JSON_GAP}["}]|")|\[\](?= *$)`,
  quoted: String.raw`"\[?\{(?:\\n|\s){0,200}\\"`,
  id: String.raw`${WORD_START}(?:req(?:uest)?|trans(?:action)?|trace|correlation|call)[ _-]?id"? ?[:=] ?"?[\w-]+|^\[(?=[a-z-]{0,40}\d)(?!\d{3}\] [{[])[\w-]{1,80}\]|${WORD_START}(?:request|response) (?:#\d+|\d+(?=: ))`,
  header: String.raw`^[ \t]{0,8}(?:[<>] )?(?:\* )?(?:[a-z]\w{0,40}(?:-\w{1,40}){1,8}|accept|authorization|cookie|date|etag|host|location|server|allow|link|vary): .*`,
  method: String.raw`(?:method|verb)"? {0,8}[:=] ?["']?${HTTP_METHOD_PATTERN}\b|\b${HTTP_METHOD_PATTERN}\b(?![-_])`,
  url: String.raw`https?://[^\s"'<>\\]+|/(?<=(?:^|[\s"'=[(])/)[^\s"'<>\\]*`,
  status: String.raw`(?:${WORD_START}(?:${STATUS_WORD})|<-{1,2}|[-=]>|[←→⇐]|^[ \t]{0,8}(?:<{1,3}|(?=\[\d{3}\] [{[]|\d{3} [{[])))"?[ \t:=[("']{0,20}(?:is |was )?${STATUS_CODE_PATTERN}|(?<![\w./-])[1-5]\d\d (?:${REASON})\b`,
  label: `${WORD_START}(?:(?:(?:req(?:uest)?|res(?:p|ponse)?)[ _.-]?)?(?:body|payload|data|content|text|json|param(?:eter)?s)|req(?:uest)?|resp(?:onse)?|result|reply) {0,20}[:=]`,
  request: String.raw`${WORD_START}(?:req(?:uest(?:ing)?)?|send(?:ing)?|sent|calling)(?![a-z])|(?:-->|→)(?! ?\d)|>>>|^> `,
  response: `${WORD_START}(?:resp(?:onse)?|received|returned|reply|result)(?![a-z])|<--|←|<<<|^< `,
};
export type TokenKind = keyof typeof TOKEN_PATTERNS;
const KINDS = Object.keys(TOKEN_PATTERNS) as TokenKind[];
const ANY_HTTP_TOKEN = new RegExp(`(${Object.values(TOKEN_PATTERNS).join(")|(")})`, "gim");
const BARE_STATUS = new RegExp(String.raw`"?[\])]?(?: HTTP/[\d.]+"?)?[ \t:,|-]{0,8}[[(]?(${STATUS_CODE_PATTERN})`, "y");

export const IS_METHOD = new RegExp(`^${HTTP_METHOD_PATTERN}$`);
export const FORM_BODY = /^[\w.%[\]-]+=[^\s&"]*(?:&[\w.%[\]-]+=[^\s&"]*)*/;
export const XML = /^<(?:\?xml|[A-Za-z][\w:]*[\s>])/;
/** A struct, a map or bytes, as Go's `%v` prints them. */
export const GO_VALUE = /^(?:&?[\w.]{0,80}\{(?!\s*["}])|map\[|\[\d+ \d+ )/;
export const GO_MAP_HEADER = /\b([A-Z][\w-]{0,80}):\[([^\]]{0,8000})\]/g;

/** Calls `take` for each token. If `take` reads beyond the token, it returns the index to resume at. */
export function forEachToken(
  text: string,
  take: (kind: TokenKind, start: number, end: number) => number | undefined,
): void {
  for (let at = 0; at < text.length; ) {
    ANY_HTTP_TOKEN.lastIndex = at;
    const match = ANY_HTTP_TOKEN.exec(text);
    const kind = match && KINDS[match.findIndex((group, index) => index > 0 && group !== undefined) - 1];
    if (!match || !kind) return;
    const end = ANY_HTTP_TOKEN.lastIndex;
    at = Math.max(take(kind, match.index, end) ?? end, match.index + 1);
  }
}

/** The status that directly follows a URL or an id, as in an access log. */
export function statusAt(text: string, at: number): { status: string; end: number } | undefined {
  BARE_STATUS.lastIndex = at;
  const status = BARE_STATUS.exec(text)?.[1];
  return status ? { status, end: BARE_STATUS.lastIndex } : undefined;
}

export function sideOfName(name: string): MessageSide | undefined {
  if (/resp|result|reply|output|(?:^|[^a-z])res(?:[^a-z]|body|$)/i.test(name)) return "response";
  return /req|input|params/i.test(name) ? "request" : undefined;
}

/** The index after the JSON that starts at `start`; -1 if it does not end. */
export function endOfJson(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 34) inString = !inString;
    else if (inString) at += code === 92 ? 1 : 0;
    else if (code === 123 || code === 91) depth++;
    else if ((code === 125 || code === 93) && --depth === 0) return at + 1;
  }
  return -1;
}

/** A URL without the punctuation of the sentence around it. */
export function trimmedUrl(text: string): string {
  const close = text.indexOf("]");
  const url = close < 0 || text.lastIndexOf("[", close) >= 0 ? text : text.slice(0, close);
  const punctuation = url.includes("(") ? ",:;." : ",:;.)";
  let end = url.length;
  while (end > 1 && punctuation.includes(url.charAt(end - 1))) end--;
  return url.slice(0, end);
}
