import { gunzipSync, constants as zlib } from "node:zlib";
import { LIMITS } from "../../model/limits.js";

const DIGIT = "[A-Za-z0-9+/]";
/** `+` and `/` as a form body escapes them, and `/` as some JSON encoders do. */
const ESCAPED_DIGIT = String.raw`%2[BFbf]|\\{1,7}/`;
/** The base64 of three ASCII bytes. Few names or ids start with four such groups, so little is decoded needlessly. */
const ASCII_GROUP = `[CDI-Za-f][A-HQ-Xg-nw-z0-3][ABEFIJMNQRUVYZcdghklopstwx014589]${DIGIT}`;
const GZIP = "H4sI";
const LINE_BREAK = String.raw`(?:\\{1,7}r)?\\{1,7}n *|\r?\n *`;
/** Encoders wrap at 64 or 76 characters. The line after a full line is a continuation only if it is all base64. */
const BASE64_LINE_WRAP = String.raw`(?<=${DIGIT}{60})(?:${LINE_BREAK})(?=${DIGIT}+(?:[=\r\n"\\]|$))`;
const BLOB = new RegExp(
  `(?:${GZIP}${DIGIT}{12}|${ASCII_GROUP.repeat(4)})` +
    `${DIGIT}*(?:(?:${ESCAPED_DIGIT}|${BASE64_LINE_WRAP})${DIGIT}*)*(?:=|%3D){0,2}`,
  "g",
);
const BREAKS = new RegExp(`${LINE_BREAK}|\\\\`, "g");

/** User data contains encoded files, and may itself be sent encoded. Deeper layers than this are not searched. */
export const BASE64_LAYERS = 3;

/** A run of base64 within a text. */
export interface Blob {
  start: number;
  end: number;
  /** The decoded text, or undefined if it decompresses to more than can be searched. */
  decoded: string | undefined;
}

function unpacked(bytes: Buffer): string | undefined {
  try {
    // The log may have truncated the data, and the remaining part can still be decompressed.
    return gunzipSync(bytes, { finishFlush: zlib.Z_SYNC_FLUSH, maxOutputLength: LIMITS.record }).toString();
  } catch (error) {
    return error instanceof RangeError ? undefined : "";
  }
}

/** Finds base64 that encodes plain or gzipped text, such as user data. Plain text must start with 12 ASCII bytes. */
export function* blobsIn(text: string): Generator<Blob> {
  for (const { 0: written, index: start } of text.matchAll(BLOB)) {
    const bytes = Buffer.from(decodeURIComponent(written.replace(BREAKS, "")), "base64");
    yield { start, end: start + written.length, decoded: written.startsWith(GZIP) ? unpacked(bytes) : String(bytes) };
  }
}

/** Whether base64 encodes a script or a document that can be searched, rather than a single word or binary data. */
export function isDocument({ decoded = "" }: Blob): boolean {
  const start = decoded.slice(0, 2_000);
  return /[\s{<]/.test(start.trim()) && !/[\0-\x08\x0e-\x1a\ufffd]/.test(start.slice(0, -1));
}
