// Chooses the advice for a failure from the tables of well-known ones.

import { SEARCHED } from "../../api/error-text.js";
import type { Failure, KnownFailure } from "./failure.js";
import { API_FAILURES, DENIED, TIMED_OUT } from "./known-api.js";
import { CLI_FAILURES } from "./known-cli.js";

const KNOWN = [...CLI_FAILURES, ...API_FAILURES];

/** URLs, ids and names, which are removed before matching because they may contain any word. */
const NOT_WORDS = /:\/\/\S+|\([^\s()]+\)|(["'])[^\s"']+\1|\b[a-z\d]{1,80}(?:[-_./=][a-z\d]+)+/g;
/** These look like names, and are words that the tables look for. */
const KEPT = /^["'(]?(?:for_each|invalid_(?:grant|rapt)|soft-deleted|\w*already_exists\w*)["')]?$/;

function searchedTextOf({ text }: Failure): string {
  return text.slice(0, SEARCHED).replace(NOT_WORDS, (name) => (KEPT.test(name) ? name : ""));
}

function recognise(failure: Failure): [known: KnownFailure, advice: string] | undefined {
  const words = `${searchedTextOf(failure)} ${failure.code ?? ""}`.trim();
  for (const known of KNOWN) {
    if (!known.words.test(words) && !(known.status && known.status === failure.status)) continue;
    const advice = typeof known.advice === "string" ? known.advice : known.advice(failure);
    if (advice !== undefined) return [known, advice];
  }
  return undefined;
}

/** The next step, if the failure is a well-known one. */
export function knownAdvice(failure: Failure): string | undefined {
  return recognise(failure)?.[1];
}

/** Whether the error says that a timeout expired. */
export function hasTimedOut(failure: Failure): boolean {
  return TIMED_OUT.test(searchedTextOf(failure));
}

/** Whether a permission is what is missing. A 403 may also be a quota, a disabled API or a token that has expired. */
export function isDenial(failure: Failure): boolean {
  return recognise(failure)?.[0] === DENIED;
}
