import { errorTextOf } from "../../api/error-text.js";
import { failureInError, hasFailedState, isQuoted, reportsError } from "../../api/failure.js";
import { repeatsIn } from "../../api/repeats.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { formatDuration } from "../../model/duration.js";
import { type Exchange, hasFailed } from "../../model/exchange.js";
import type { Operation } from "../../model/operation.js";
import { workOf } from "../../model/operation.js";
import { repeatText } from "../repeat-text.js";

/** Errors that mean that the last request got no answer, so an earlier refusal is not their cause. */
const NOT_ANSWERED = /\bdial tcp\b|connection reset|^Plugin did not respond/;

/** The first poll in the final series of polls that report a failed state. */
function failedPoll(operation: Operation): Exchange | undefined {
  const action = workOf(operation)?.action;
  // Reading or deleting an object that is already in a failed state is normal.
  if (action === "Read" || action === "Delete") return undefined;
  const answered = operation.exchanges.filter(({ response, isReliable }) => response && isReliable);
  return answered[answered.findLastIndex(({ response }) => !hasFailedState(response)) + 1];
}

/**
 * The request that caused an error: the one that the error quotes, or else the operation's last request if that failed.
 */
export function failingExchange(operation: Operation, error: Diagnostic): Exchange | undefined {
  const { exchanges } = operation;
  const text = errorTextOf(error);
  const { status } = failureInError(error);
  const failed = exchanges.filter(reportsError);
  const quoted = failed.findLast((exchange) => isQuoted(exchange.response, text, status)) ?? error.exchange;
  if (quoted || status) return quoted ?? failed.findLast(({ response }) => response?.status === status);
  if (NOT_ANSWERED.test(text)) return undefined;
  const last = failed.at(-1);
  const isFinal =
    last !== undefined &&
    last === exchanges.at(-1) &&
    last.isReliable &&
    (last.intent === "write" || last.response?.status !== 404);
  return isFinal ? last : failedPoll(operation);
}

function timeBetween(first: Exchange, last: Exchange | undefined): string {
  const time = (last?.response?.at.time ?? 0) - (first.response?.at.time ?? Number.NaN);
  return time >= 1000 ? formatDuration(time) : "";
}

/** Details from the operation's other requests, such as how often the failed one was retried. */
export function historyOf(operation: Operation, failing: Exchange): string[] {
  const { exchanges } = operation;
  const action = workOf(operation)?.action;
  const facts: string[] = [];
  const status = failing.response?.status;
  const retry = hasFailed(failing) ? repeatsIn(exchanges).findLast(({ tries }) => tries.includes(failing)) : undefined;
  if (retry && retry.count > 1) facts.push(`${repeatText(retry)}.`);
  const wasted = hasFailed(failing) ? "" : timeBetween(failing, exchanges.at(-1));
  if (wasted) facts.push(`The provider kept polling for ${wasted} after the API had reported the failure.`);
  const [write] = exchanges.filter(({ intent }) => intent === "write");
  const isAccepted = write?.response && write !== failing && write.isReliable && !hasFailed(write);
  if (action === "Create" && isAccepted && hasFailed(failing) && failing.intent !== "write" && status !== 404)
    facts.push(
      `The create request itself succeeded (line ${write.request.at.line}), so the object probably exists. Make sure that it is in the state before the next apply.`,
    );
  return facts;
}
