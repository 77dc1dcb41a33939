import { errorTextOf } from "../api/error-text.js";
import { failureInError } from "../api/failure.js";
import { isThrottled } from "../api/retries.js";
import { waitOf } from "../api/waits.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Exchange } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import { oneLine } from "../model/text.js";
import { lineEvidence, requestEvidence, responseEvidence } from "./evidence.js";
import { denialIn } from "./failure/denial.js";
import { type Failure, hasTimedOut, isDenial, knownAdvice } from "./failure/known.js";
import { detailLines, placeLines } from "./failure/words.js";
import { idQuoting } from "./message-id.js";
import type { Rule, RuleFinding } from "./rule.js";
import { waitText } from "./wait-text.js";

function generalAdvice({ source, detail }: Diagnostic): string {
  if (source === "plan")
    return `This plan is incomplete and cannot be applied. ${detail ? "Correct what the condition reports, and plan again." : "Its JSON does not hold the error: read or scan the output of the command that made it."}`;
  if (source === "wrapper")
    return "The log shows that the command failed, but not why. Capture its standard error too, with 2>&1.";
  if (source === "walk")
    return "The log shows that the run failed here, but the message is on the console only. Add that as a second file, or capture with 2>&1.";
  return "No other rule explains this error, so go by its own words.";
}

function throttlingIn(exchanges: readonly Exchange[]): boolean | undefined {
  const responses = exchanges.flatMap(({ response }) => response ?? []);
  return responses.length ? responses.some(isThrottled) : undefined;
}

function findingFor(operation: Operation, error: Diagnostic): RuleFinding {
  const { address, exchanges, skippedPolls } = operation;
  const { status, code, call } = failureInError(error);
  const failure: Failure = {
    text: errorTextOf(error),
    status,
    code,
    address,
    action: workOf(operation)?.action,
    error,
    wasThrottled: throttlingIn(exchanges),
  };
  const wait = hasTimedOut(failure) ? waitOf(exchanges, skippedPolls, error.at.time, error.at) : undefined;
  const poll = wait?.on === "poll" && wait.exchange?.isReliable ? wait : undefined;
  const details = [...detailLines(error), ...placeLines(error)];
  if (poll) details.push(`The time ran out while the provider waited: ${waitText(poll)}.`);
  const last = exchanges.at(-1);
  const unanswered = last && !last.response && error.source !== "walk" ? last : undefined;
  return {
    severity: "error",
    messageId: idQuoting("error", oneLine(error.summary)),
    message: oneLine(error.summary),
    advice: (error.source === "plan" ? undefined : knownAdvice(failure)) ?? generalAdvice(error),
    denial: error.source !== "plan" && isDenial(failure) ? denialIn(failure.text, call) : undefined,
    details: details.length ? details : undefined,
    source: error.configuredAt,
    evidence: [
      ...(unanswered ? [{ ...requestEvidence("request", unanswered), note: "no answer in the log" }] : []),
      ...(poll?.exchange && !error.exchange
        ? [{ ...responseEvidence("response", poll.exchange), note: "the last poll" }]
        : []),
      ...(error.exchange ? [responseEvidence("response", error.exchange)] : []),
      lineEvidence("error", error.at),
    ],
  };
}

export const runFailed: Rule = {
  name: "run-failed",
  summary: "The run failed with an error that no other rule explains.",
  expected: "The run succeeds.",
  isKnownByMessage: true,
  error: { kind: "other", check: (errors, operation) => errors.map((error) => findingFor(operation, error)) },
};
