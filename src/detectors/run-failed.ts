import { errorTextOf } from "../api/error-text.js";
import { failureInError } from "../api/failure.js";
import { isThrottled } from "../api/retries.js";
import { waitOf } from "../api/waits.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Exchange } from "../model/exchange.js";
import type { Operation, Wait } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import { oneLine } from "../model/text.js";
import type { ApplyTraces } from "../model/trace.js";
import { lineEvidence, requestEvidence, responseEvidence } from "./evidence.js";
import { denialIn } from "./failure/denial.js";
import type { Failure } from "./failure/failure.js";
import { gather } from "./failure/gather.js";
import { hasTimedOut, isDenial, knownAdvice } from "./failure/known.js";
import { failedScriptIn } from "./failure/provisioner.js";
import { detailLines, placeLines, sentence } from "./failure/words.js";
import { idQuoting } from "./message-id.js";
import type { Rule, RuleFinding } from "./rule.js";
import { hasReason, lastAnswerText, waitText } from "./wait-text.js";

/** A provider may read an object twice without waiting for it. */
const LEAST_POLLS = 3;

function sourceAdvice({ source, detail }: Diagnostic): string {
  if (source === "plan")
    return `This plan is incomplete and cannot be applied. ${detail ? "Fix the failed condition, and plan again." : "Its JSON does not hold the error: read or scan the output of the command that made it."}`;
  if (source === "wrapper")
    return "The log shows that the command failed, but not why. Capture its standard error too, with 2>&1.";
  if (source === "walk")
    return "The log shows that the run failed here, but only the console output has the error message. Add that output as a second file, or capture with 2>&1.";
  return "";
}

function throttlingIn(exchanges: readonly Exchange[]): boolean | undefined {
  const responses = exchanges.flatMap(({ response }) => response ?? []);
  return responses.length ? responses.some(isThrottled) : undefined;
}

/** The wait that an error ended: a poll or a retry that went on, or any that ran into a timeout. */
function waitBefore({ exchanges }: Operation, { at }: Diagnostic, timedOut: boolean): Wait | undefined {
  const wait = waitOf(exchanges, at.time, at);
  const isRepeated = (wait.on === "poll" || wait.on === "retry") && wait.exchange?.isReliable;
  return isRepeated && (timedOut || wait.tries >= LEAST_POLLS) ? wait : undefined;
}

function runFailedFinding(operation: Operation, traces: ApplyTraces, error: Diagnostic): RuleFinding {
  const { address, exchanges, command } = operation;
  const { status, code, call } = failureInError(error);
  const errorText = errorTextOf(error);
  const wait = waitBefore(operation, error, hasTimedOut({ text: errorText }));
  const gathered = gather(operation, traces, errorText + (wait ? lastAnswerText(wait) : ""), undefined, wait);
  const reasons = wait ? [...gathered.facts, lastAnswerText(wait)] : gathered.facts;
  const failure: Failure = {
    text: [errorText, ...reasons].join(" "),
    status,
    code,
    address,
    action: workOf(operation)?.action,
    error,
    command,
    wasThrottled: throttlingIn(exchanges),
    isBlocked: !!gathered.advice || (!!wait && hasReason(wait)),
  };
  const added = [...(wait ? [sentence(`The provider was waiting: ${waitText(wait)}`)] : []), ...gathered.facts];
  const script = failedScriptIn(error);
  const details = [...(script?.details ?? detailLines(error)), ...placeLines(error), ...added];
  const last = exchanges.at(-1);
  const unanswered = last && !last.response && error.source !== "walk" ? last : undefined;
  const message = script?.message ?? oneLine(error.summary);
  const known = error.source === "plan" ? undefined : knownAdvice(failure);
  const advice = known || gathered.advice || (known ?? sourceAdvice(error));
  return {
    severity: "error",
    messageId: idQuoting("error", message),
    message,
    advice,
    addsNothing: error.source === "console" && !added.length && !unanswered && !advice,
    denial: error.source !== "plan" && isDenial(failure) ? denialIn(failure.text, call) : undefined,
    details: details.length ? details : undefined,
    source: error.configuredAt,
    evidence: [
      ...gathered.evidence,
      ...(unanswered ? [{ ...requestEvidence("request", unanswered), note: "no response in the log" }] : []),
      ...(wait?.exchange && !error.exchange
        ? [{ ...responseEvidence("response", wait.exchange), note: "the last attempt" }]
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
  error: {
    kind: "other",
    check: (errors, operation, _found, traces) => errors.map((error) => runFailedFinding(operation, traces, error)),
  },
};
