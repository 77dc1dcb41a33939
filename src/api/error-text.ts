import type { Diagnostic } from "../model/diagnostic.js";
import { oneLine } from "../model/text.js";

const REQUEST_ID =
  /((?:request|trace|correlation|activity|host|tracking)[ _-]?id\\?"?[:= ]{1,3}\\?"?)[\w/+=:.-]{6,}|(Encoded authorization failure message: )\S+/gi;

/** An error's summary and detail, on one line. */
export function errorTextOf({ summary, detail }: Diagnostic): string {
  return oneLine(`${summary} ${detail}`);
}

/** Removes request ids, which differ each time that the same call fails. */
export function withoutRequestIds(text: string): string {
  return text.replace(REQUEST_ID, "$1$2");
}

/** Patterns search this many characters of an error. A longer error is still reported in full. */
export const SEARCHED = 20_000;
