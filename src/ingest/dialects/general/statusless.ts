import { parseWholeJson } from "../../../api/body/json.js";
import type { Body } from "../../../model/exchange.js";
import { isJsonObject, type Json } from "../../../model/value.js";

/** "result" is not listed, because it may be one of the provider's own structs. So may a parsed or converted value. */
const RESPONSE_WORDS = /resp|reply|<--|<<<|←/i;
const PROCESSED_OR_FAILED_WORDS = /err|fail|unable|retry|pars|decod|marshal|conver|flatten|mapp|cach|expect/i;
const ERROR_KEY = /err|fault$|exception|fail|invalid|violation|^(?:messages?|msg|details?|reason|code)$/i;
const OUTCOME_KEY = /^(?:success|ok|status(?:_?code)?|result)$/i;
const BAD_OUTCOME = /^(?:false|[45]\d\d|err|fail)/i;

function isEmptyJson(json: Json): boolean {
  return !json || (typeof json === "object" && Object.keys(json).length === 0);
}

function mayBeError(json: Json): boolean {
  if (Array.isArray(json)) return json.some(mayBeError);
  if (!isJsonObject(json)) return true;
  const members = Object.values(json);
  // The object may be an envelope around the result or the error.
  if (members.length <= 2 && members.some((member) => isJsonObject(member) && mayBeError(member))) return true;
  return Object.entries(json).some(([key, member]) =>
    OUTCOME_KEY.test(key)
      ? typeof member !== "object" && BAD_OUTCOME.test(String(member))
      : ERROR_KEY.test(key) && !/default$/i.test(key) && !isEmptyJson(member),
  );
}

/** Decides whether a body logged without a status is certainly the successful response to the only open call. */
export class StatuslessResponses {
  /** The provider logs a status for successful calls, so a body without a status is something else. */
  showsStatuses = false;
  /** A body arrived with no call open, so later bodies may be duplicates logged during another call. */
  private sawUnmatchedBody = false;

  /** The title of the last entry that had a response body but no status. */
  private inlineTitle: string | undefined;

  noteInline(title: string): void {
    this.inlineTitle = title.trim();
  }

  /** Whether a title with nothing after it is a response without a body, rather than a label for the next entry. */
  isBlank(title: string): boolean {
    return !this.showsStatuses && title.trim() === this.inlineTitle;
  }

  noteUnmatched(title: string): void {
    this.sawUnmatchedBody ||= RESPONSE_WORDS.test(title) && !PROCESSED_OR_FAILED_WORDS.test(title);
  }

  /** `title` is the words before the body. */
  isReliableResponse(title: string, { state, text }: Body): boolean {
    if (this.showsStatuses || this.sawUnmatchedBody || state !== "whole") return false;
    return (
      RESPONSE_WORDS.test(title) && !PROCESSED_OR_FAILED_WORDS.test(title) && !mayBeError(parseWholeJson(text) ?? null)
    );
  }
}
