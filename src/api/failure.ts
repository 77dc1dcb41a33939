// The one place to ask what an API said about a failure. The parsers behind it are in `failure/`.

import type { Diagnostic } from "../model/diagnostic.js";
import type { Exchange, Response } from "../model/exchange.js";
import { hasFailed } from "../model/exchange.js";
import type { ApiFailure } from "../model/failure.js";
import { oneLine } from "../model/text.js";
import { objectOf } from "../model/value.js";
import { parseBody } from "./body/document.js";
import { isPoll, operationIn } from "./conventions/long-running.js";
import { errorTextOf } from "./error-text.js";
import { codeInBody, messagesInBody } from "./failure/error-body.js";
import { failedStateInBody } from "./failure/failed-state.js";
import { parseSdkText } from "./failure/sdk-text.js";

export { troubleInBody as troubleIn } from "./failure/trouble.js";

export function failureInResponse(response: Response): ApiFailure {
  const { status = 0 } = response;
  const failed = failedStateInBody(response);
  return {
    status: status >= 400 ? status : undefined,
    code: codeInBody(response),
    messages: messagesInBody(response),
    state: failed?.state,
    stateReason: failed?.reason,
  };
}

/** An error is read many times: to find its request, to classify it, and again for each revision of its operation. */
const PARSED_ERRORS = new WeakMap<Diagnostic, ApiFailure>();

export function failureInError(error: Diagnostic): ApiFailure {
  const failure = PARSED_ERRORS.get(error) ?? parseSdkText(errorTextOf(error));
  PARSED_ERRORS.set(error, failure);
  return failure;
}

/** Combines an error with the response that caused it, if the log has one. The response's messages are preferred. */
export function failureOf(error: Diagnostic, response: Response | undefined): ApiFailure {
  const quoted = failureInError(error);
  if (!response) return quoted;
  const { status, code, state, stateReason, messages } = failureInResponse(response);
  const own = (stateReason ? [stateReason] : messages).map(oneLine);
  // A provider may truncate a body in its log, and quote all of it in its error.
  const isTruncated = response.body.state === "truncated" && quoted.messages.length > 0;
  return {
    status,
    code: quoted.code ?? (state ? undefined : code),
    state,
    messages: own.length && !isTruncated ? own : quoted.messages,
    call: quoted.call,
  };
}

/** Whether a successful response says that its object has failed. It is cheap enough to ask of every poll. */
export function hasFailedState(response: Response | undefined): boolean {
  return response !== undefined && failedStateInBody(response) !== undefined;
}

/** Whether the status is an error, or a long-running operation reports one, as in a 200 with `{ "error": { ... } }`. */
export function reportsError(exchange: Exchange): boolean {
  const { response } = exchange;
  if (hasFailed(exchange)) return true;
  if (!response?.body.text.includes('"error"') || (!isPoll(exchange) && !operationIn(response))) return false;
  return Object.keys(objectOf(objectOf(parseBody(response.body)?.json).error)).length > 0;
}

/** Whether an error's text contains the main message of a response, and names no other status. */
export function isQuoted(response: Response | undefined, text: string, status: number | undefined): boolean {
  if (!response || (status ?? response.status) !== response.status) return false;
  const message = oneLine(messagesInBody(response)[0] ?? "");
  return message.length > 5 && text.includes(message);
}
