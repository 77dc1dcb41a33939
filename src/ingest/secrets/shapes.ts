import { urlDecoded } from "../../model/text.js";
import { credentialIn, type Found } from "./credential.js";
import { findScriptSecrets, SCRIPT_CLUE } from "./scripts.js";

/**
 * Credentials that are recognisable by their format alone, each with a bounded length. A pattern runs only if the text
 * contains its `clue`, a substring that starts with a rare letter ("" if there is none). This takes half the time of a
 * single combined pattern.
 */
const CREDENTIAL_FORMATS: [clue: string, pattern: RegExp][] = [
  ["I", /A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35}/g],
  ["yJ", /eyJ(?<=(?:^|[^\w-]|\\[nrt]|%\w\w)eyJ)[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{0,2000}/g],
  ["ya29.", /ya29\.[\w.-]{20,4000}/g],
  ["PX-", /GOCSPX-[\w-]{20,60}/g],
  ["", /g(?:(?:h[pousr]|ithub_pat|lsa)_\w{30,255}|l(?:pat|rt|dt|ft|ptt|cbt|imt|oas|soat|ffct|agent)-[\w.-]{20,255})/g],
  ["hv", /hv[sb]\.[\w-]{20,2000}/g],
  ["x", /x(?:ox[abeoprs]|app)-[\w-]{10,255}/g],
  [":AA", /\d{8,10}:AA[\w-]{32,34}/g],
  ["api/webhooks/", /(?<=api\/webhooks\/\d{17,20}\/)[\w-]{60,80}/g],
  ["Q~", /[\w~.]{3}\dQ~[\w~.-]{31,34}/g],
  ["A3-", /\bA3-[A-Z\d]{6}(?:-[A-Z\d]{5,11}){4,5}\b/g],
  ["dapi", /dapi[\da-f]{32}(?:-\d)?/g],
  ["FLWSECK", /FLWSECK(?:_TEST)?-[\w-]{12,40}/g],
  ["duffel_", /duffel_(?:test|live)_[\w=-]{43}/g],
  ["Bearer ", /(?<=Bearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8,8000}=*/g],
  ["", /[sr]k_(?:live|test|prod)_\w{10,255}/g],
  ["ul-", /pul-[0-9a-f]{40}/g],
  ["v1", /dop_v1_[0-9a-f]{64}|\.atlasv1\.[\w-]{40,255}/g],
  ["", /hooks\.slack\.com\/services\/[\w/]{20,200}/g],
];
/** A password in a URL. It may contain `@`, and also `/` unless the text then reads as a port and a path. */
const URL_PASSWORD =
  /:\/\/[^\s/:@"[]{0,200}:(?!(?:\d{0,5}|port|[$%{][^\s/@]{1,40})\/)([^\s@"]{1,500}(?:@[^\s@"/,;]{1,200})*)@/g;
const MYSQL_PASSWORD = /\w:([^\s:@"]{1,200})@(?:tcp|unix)\(/g;
const KEY_START = /PRIVATE KEY(?: BLOCK)?-----/g;

/** Enough for an RSA key of 16,384 bits, which has 200 lines, with a log prefix on each line. */
export const LONGEST_KEY = 60_000;

/** Reports each line of a private key as a separate secret, because logs split and prefix keys in many ways. */
function readKey(text: string, start: number, found: Found): number {
  const rest = text.slice(start, start + LONGEST_KEY);
  const end = rest.search(/-----(?:END|BEGIN)[ +]/);
  const lines = rest.slice(0, end < 0 ? undefined : end).split(/\r?\n|\\{1,8}[nr]/);
  let width = 0;
  for (const line of lines) {
    const runs = line.match(/[A-Za-z0-9+/=]{40,}/g) ?? [];
    for (const run of runs) found(run);
    // Only the last line is short.
    const tail = /(?:^|[\s"])([A-Za-z0-9+/]{2,39}={0,2})(?:"|: timestamp=\S+)? ?$/.exec(line.slice(-100))?.[1] ?? "";
    if (width && tail && tail.length % 4 === 0 && tail.length < width)
      found(tail, line.slice(0, line.lastIndexOf(tail)).slice(-6));
    if (line) width = runs.at(-1)?.length ?? 0;
  }
  return start + (end < 0 ? lines.join().length : end);
}

function findKeys(text: string, found: Found): void {
  let from = 0;
  for (const { 0: title, index } of text.matchAll(KEY_START)) {
    const isEnd = text.slice(Math.max(0, index - 20), index).includes("END");
    if (index >= from && !isEnd) from = readKey(text, index + title.length, found);
  }
}

/** Up to this length, one combined pattern is faster than clues, since short text almost never has a match. */
const SHORT_TEXT = 60;
const ANY_SHAPE = new RegExp(
  [...CREDENTIAL_FORMATS.map(([, { source }]) => source), "VATE KEY|@", SCRIPT_CLUE].join("|"),
);

export function findSecretShapes(text: string, found: Found): void {
  if (text.length > SHORT_TEXT || ANY_SHAPE.test(text)) findEachShape(text, found);
}

function findEachShape(text: string, found: Found): void {
  for (const [clue, pattern] of CREDENTIAL_FORMATS)
    if (text.includes(clue)) for (const token of text.match(pattern) ?? []) found(token);
  if (text.includes("VATE KEY")) findKeys(text, found);
  findScriptSecrets(text, found);
  if (!text.includes("@")) return;
  if (text.includes("@tcp(") || text.includes("@unix("))
    for (const [, password = ""] of text.matchAll(MYSQL_PASSWORD)) if (!password.startsWith("$")) found(password);
  for (const [url, password = ""] of text.matchAll(URL_PASSWORD)) {
    const lead = url.slice(0, -password.length - 1);
    if (credentialIn(password, "password")) for (const form of [urlDecoded(password), password]) found(form, lead);
  }
}
