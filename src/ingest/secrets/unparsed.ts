import type { Body } from "../../model/exchange.js";
import { type Found, SHORTEST_SECRET } from "./credential.js";
import { isDescription } from "./names.js";
import { readBrackets } from "./nested.js";

/** A byte that is no text, as it is or as hclog escapes it. */
const NO_TEXT = /[\0-\x1f\x7f\ufffd]|\\x[\da-f]{2}|\\u[\da-f]{4}|\\[abfrtv]/;
/** Kubernetes' protobuf starts with this line. It stays, so that the body still reads as binary. */
const MAGIC = /^k8s(?:\0|\\x00)\n/;
const KUBERNETES_SECRET = /^k8s(?:\0|\\x00)[\s\S]{0,20}v1[\s\S]{1,12}Secret/;
/** What hclog puts before each line of a value that has several. */
const MARGIN = "\n  | ";
/** A run of text in binary data that is shorter, or a plain word, is more likely a name than the secret. */
const SHORTEST_RUN = 8;

/** Whether a body is a Kubernetes Secret, or a list of them, in protobuf. */
export function isProtobufSecret({ state, text }: Body): boolean {
  return state === "binary" && KUBERNETES_SECRET.test(text.slice(0, 80));
}

/** Reports a secret's body in which no field can be told from another: all of it, and each line, as logs break it. */
export function withholdWhole({ text, state }: Body, found: Found): void {
  const content = text.replace(MAGIC, "");
  found(content, MARGIN);
  for (const line of content.split(/\r?\n/)) {
    const runs = line.split(NO_TEXT);
    if (!runs.some((run) => /[A-Za-z\d]/.test(run))) continue;
    found(line, line.length < SHORTEST_SECRET ? MARGIN : "");
    // The secret itself may recur outside the body, or the body be escaped in a way that is not known here.
    if (state === "binary")
      for (const run of runs) if (run.length >= SHORTEST_RUN && /^[^{]*[\d_!@#-][^{]*$/.test(run)) found(run);
  }
}

/** Reports the strings of a secret's JSON that breaks off, except those that only describe the secret. */
export function withholdStrings({ text }: Body, payloadKeys: readonly string[], found: Found): void {
  const describes = (path: string[]): boolean =>
    path.some(isDescription) &&
    !payloadKeys.includes(path.find((key) => isDescription(key) || payloadKeys.includes(key)) ?? "");
  const leaf = (value: string, start: number): void => found(value, text.slice(Math.max(0, start - 8), start));
  readBrackets(text, text.search(/[{[]/), leaf, describes);
}
