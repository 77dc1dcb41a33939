import { parseWholeJson } from "../../../api/body/json.js";
import type { Body } from "../../../model/exchange.js";
import { isJsonObject, type Json } from "../../../model/value.js";

/** A "result" may as well be a struct of the provider's own, and so may what was parsed or converted. */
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
  // An envelope around the answer, or around the error.
  if (members.length <= 2 && members.some((member) => isJsonObject(member) && mayBeError(member))) return true;
  return Object.entries(json).some(([key, member]) =>
    OUTCOME_KEY.test(key)
      ? typeof member !== "object" && BAD_OUTCOME.test(String(member))
      : ERROR_KEY.test(key) && !/default$/i.test(key) && !isEmptyJson(member),
  );
}

/** Decides when a body with no status, which only one open call can own, is sure to be that call's successful answer. */
export class StatuslessResponses {
  /** The provider logs the status of a success, so a body without one is something else. */
  showsStatuses = false;
  /** A body has come that no call awaited, so the next may be a repeat that falls into another's call. */
  private sawUnmatchedBody = false;

  /** The words of the last entry that held such a body. */
  private inlineTitle: string | undefined;

  noteInline(title: string): void {
    this.inlineTitle = title.trim();
  }

  /** Whether words with nothing after them are a response with no body, and not the label of the next entry. */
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
