import type { Body } from "../../model/exchange.js";
import { type Found, SHORTEST_SECRET } from "./credential.js";
import { isDescription } from "./names.js";
import { readBrackets } from "./nested.js";

/** A non-text byte, either raw or as hclog escapes it. */
const NON_TEXT_BYTE = /[\0-\x1f\x7f\ufffd]|\\x[\da-f]{2}|\\u[\da-f]{4}|\\[abfrtv]/;
/** The first line of Kubernetes protobuf. It is not hidden, so that the body is still recognised as binary. */
const MAGIC = /^k8s(?:\0|\\x00)\n/;
const KUBERNETES_SECRET = /^k8s(?:\0|\\x00)[\s\S]{0,20}v1[\s\S]{1,12}Secret/;
/** What hclog puts before each line of a multi-line value. */
const HCLOG_BLOCK_MARGIN = "\n  | ";
/** In binary data, a text run shorter than this, or a plain word, is more likely a name than the secret. */
const SHORTEST_RUN = 8;

/** Whether a body is a Kubernetes Secret, or a list of them, in protobuf. */
export function isProtobufSecret({ state, text }: Body): boolean {
  return state === "binary" && KUBERNETES_SECRET.test(text.slice(0, 80));
}

/** Reports a secret's body whose fields cannot be separated: the whole body, and each line, since logs split it. */
export function withholdWhole({ text, state }: Body, found: Found): void {
  const content = text.replace(MAGIC, "");
  found(content, HCLOG_BLOCK_MARGIN);
  for (const line of content.split(/\r?\n/)) {
    const runs = line.split(NON_TEXT_BYTE);
    if (!runs.some((run) => /[A-Za-z\d]/.test(run))) continue;
    found(line, line.length < SHORTEST_SECRET ? HCLOG_BLOCK_MARGIN : "");
    // The secret may also appear outside the body, or the body may be escaped in an unknown way.
    if (state === "binary")
      for (const run of runs) if (run.length >= SHORTEST_RUN && /^[^{]*[\d_!@#-][^{]*$/.test(run)) found(run);
  }
}

/** Reports the strings in a secret's truncated JSON, except those that only describe the secret. */
export function withholdStrings({ text }: Body, payloadKeys: readonly string[], found: Found): void {
  const describes = (path: string[]): boolean =>
    path.some(isDescription) &&
    !payloadKeys.includes(path.find((key) => isDescription(key) || payloadKeys.includes(key)) ?? "");
  const leaf = (value: string, start: number): void => found(value, text.slice(Math.max(0, start - 8), start));
  readBrackets(text, text.search(/[{[]/), leaf, describes);
}
