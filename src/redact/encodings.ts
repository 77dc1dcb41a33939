import { oneLine } from "../model/text.js";

/** A longer secret is hidden in hexadecimal as a random token, so that its form need take no room. */
const SHORT_IN_HEX = 64;

function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** Go's encoder also escapes what means something in HTML. */
function goJsonEscaped(text: string): string {
  return jsonEscaped(text).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}

/** Other encoders escape slashes, and all that is not ASCII. */
function asciiJsonEscaped(text: string): string {
  const coded = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return jsonEscaped(text)
    .replace(/[^\0-\x7f]/g, coded)
    .replaceAll("/", "\\/");
}

function percentEncoded(text: string): string[] {
  const strict = encodeURIComponent(Buffer.from(text).toString());
  const go = strict.replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  return [strict, go, go.replaceAll("%20", "+"), go.replaceAll("%2F", "/"), go.replaceAll("%", "%25")];
}

function xmlEscaped(text: string): string[] {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return [
    escaped,
    escaped.replaceAll('"', "&quot;").replaceAll("'", "&apos;"),
    escaped.replaceAll('"', "&#34;").replaceAll("'", "&#39;"),
  ];
}

/** The secret alone in base64, and the characters that it alone decides at each of the three offsets inside other text. */
function base64Forms(text: string): string[] {
  const bytes = Buffer.from(text);
  const whole = bytes.toString("base64");
  const inside = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  const forms = [whole, whole.replace(/==?$/, ""), ...inside];
  return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
}

/** The forms in which a secret may recur. */
export function encodingsOf(secret: string): string[] {
  const hex = secret.length < SHORT_IN_HEX ? [Buffer.from(secret).toString("hex")] : [];
  return [...(/^[\w.-]*$/.test(secret) ? [secret] : escapesOf(secret)), ...base64Forms(secret), ...hex];
}

/** A text as each format writes it. The formats come in the same order for every text. */
export function escapesOf(text: string): string[] {
  const escaped = [jsonEscaped(text), goJsonEscaped(text), asciiJsonEscaped(text)];
  // hclog escapes quotes and nothing else; a JSON log escapes a body's JSON a second time.
  const twice = [text, ...escaped].flatMap((form) => [
    form.replaceAll('"', '\\"'),
    jsonEscaped(form),
    goJsonEscaped(form),
  ]);
  const inPlan = jsonEscaped(text).replace(/([$%])\{/g, "$1$1{");
  const plain = [text, text.trim(), oneLine(text), inPlan];
  return [...plain, ...escaped, ...twice, ...percentEncoded(text), ...xmlEscaped(text)];
}

/** The text that a secret in base64 stands for, as in a Basic header or a Kubernetes secret. */
export function decodedBase64(secret: string): string | undefined {
  if (secret.length % 4 !== 0 || !/^[A-Za-z0-9+/]+={0,2}$/.test(secret)) return undefined;
  const text = Buffer.from(secret, "base64").toString("latin1");
  return /^[\x20-\x7e\n\r\t]+$/.test(text) ? text : undefined;
}

/** A part of a secret, with the text before and after it that shows where it was broken off. */
export type Piece = [lead: string, text: string, trail: string];

/** Logs break a value at its line ends, the console wraps it at a space, and a finding's details cut it at one. */
export function piecesOf(secret: string): Piece[] {
  if (secret.includes("\n")) {
    const lines = secret.split("\n").map((line) => line.trim());
    return lines.filter((line) => line.length >= 16 && !line.startsWith("-----")).map((line) => ["", line, ""]);
  }
  return [...secret.slice(0, 200).matchAll(/ /g)].slice(0, 12).flatMap(({ index }): Piece[] => {
    const [head, tail] = [secret.slice(0, index), secret.slice(index + 1)];
    const heads = head.length < 6 ? [] : ["\n", "\r", " …"].map((end): Piece => ["", head, end]);
    return [...heads, ...(tail.length < 6 ? [] : ["\n", "│ "].map((start): Piece => [start, tail, ""]))];
  });
}
