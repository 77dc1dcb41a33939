import { gunzipSync, constants as zlib } from "node:zlib";
import { LIMITS } from "../../model/limits.js";

const DIGIT = "[A-Za-z0-9+/]";
/** `+` and `/` in a form, and `/` in some JSON. */
const ESCAPED_DIGIT = String.raw`%2[BFbf]|\\{1,7}/`;
/** Three bytes below 128. Few names and ids start with four such groups, so little is decoded in vain. */
const ASCII_GROUP = `[CDI-Za-f][A-HQ-Xg-nw-z0-3][ABEFIJMNQRUVYZcdghklopstwx014589]${DIGIT}`;
const GZIP = "H4sI";
const LINE_BREAK = String.raw`(?:\\{1,7}r)?\\{1,7}n *|\r?\n *`;
/** Encoders wrap at 64 or 76 characters, and what follows a full line goes on only if it is base64 to its end. */
const NEXT_LINE = String.raw`(?<=${DIGIT}{60})(?:${LINE_BREAK})(?=${DIGIT}+(?:[=\r\n"\\]|$))`;
const BLOB = new RegExp(
  `(?:${GZIP}${DIGIT}{12}|${ASCII_GROUP.repeat(4)})` +
    `${DIGIT}*(?:(?:${ESCAPED_DIGIT}|${NEXT_LINE})${DIGIT}*)*(?:=|%3D){0,2}`,
  "g",
);
const BREAKS = new RegExp(`${LINE_BREAK}|\\\\`, "g");

/** User data holds encoded files, and may itself be sent encoded. Text that is deeper than this is not searched. */
export const BASE64_LAYERS = 3;

/** Base64 in a text. */
export interface Blob {
  start: number;
  end: number;
  /** The text that it stands for; missing if it unpacks to more than can be searched. */
  decoded: string | undefined;
}

function unpacked(bytes: Buffer): string | undefined {
  try {
    // A log may cut it short, and what is left can still be read.
    return gunzipSync(bytes, { finishFlush: zlib.Z_SYNC_FLUSH, maxOutputLength: LIMITS.record }).toString();
  } catch (error) {
    return error instanceof RangeError ? undefined : "";
  }
}

/** Finds the base64 that stands for text, gzipped or not, as user data does. Text counts from its first 12 ASCII bytes. */
export function* blobsIn(text: string): Generator<Blob> {
  for (const { 0: written, index: start } of text.matchAll(BLOB)) {
    const bytes = Buffer.from(decodeURIComponent(written.replace(BREAKS, "")), "base64");
    yield { start, end: start + written.length, decoded: written.startsWith(GZIP) ? unpacked(bytes) : String(bytes) };
  }
}

/** Whether base64 stands for a script or a document, which can be searched, as opposed to one word or binary data. */
export function isDocument({ decoded = "" }: Blob): boolean {
  const start = decoded.slice(0, 2_000);
  return /[\s{<]/.test(start.trim()) && !/[\0-\x08\x0e-\x1a\ufffd]/.test(start.slice(0, -1));
}
