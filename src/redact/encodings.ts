import { oneLine } from "../model/text.js";

/** The hexadecimal form of a longer secret is hidden as a random token anyway, so it need not be stored. */
const SHORT_IN_HEX = 64;

function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** Go's JSON encoder also escapes the HTML characters `<`, `>` and `&`. */
function goJsonEscaped(text: string): string {
  return jsonEscaped(text).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}

/** Other JSON encoders escape slashes and all non-ASCII characters. */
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

/**
 * The base64 forms of a secret: on its own, and embedded in other text at each of the three byte alignments. An
 * embedded form has only the characters that do not depend on the neighbouring bytes.
 */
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

/** A text as escaped by each format. The order of the formats is the same for every text. */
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

/** Decodes a secret that is base64 text, as in a Basic header or a Kubernetes Secret. */
export function decodedBase64(secret: string): string | undefined {
  if (secret.length % 4 !== 0 || !/^[A-Za-z0-9+/]+={0,2}$/.test(secret)) return undefined;
  const text = Buffer.from(secret, "base64").toString("latin1");
  return /^[\x20-\x7e\n\r\t]+$/.test(text) ? text : undefined;
}

/** A part of a secret, with the text before and after it that marks where the secret was split. */
export type Piece = [lead: string, text: string, trail: string];

/**
 * The parts into which a secret may be split. Logs split a value at line breaks, the console wraps it at a space, and a
 * finding's details truncate it at a space.
 */
export function secretPiecesOf(secret: string): Piece[] {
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
