import { errorTextOf } from "../api/error-text.js";
import { failureInError, failureOf } from "../api/failure.js";
import { repeatsIn } from "../api/repeats.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Exchange } from "../model/exchange.js";
import type { ApiFailure } from "../model/failure.js";
import type { Evidence } from "../model/finding.js";
import type { Operation } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import type { ApplyTraces } from "../model/trace.js";
import { lineEvidence, requestEvidence, responseEvidence } from "./evidence.js";
import { denialIn } from "./failure/denial.js";
import type { Failure } from "./failure/failure.js";
import { gather } from "./failure/gather.js";
import { isDenial, knownAdvice } from "./failure/known.js";
import { failingExchange, historyOf } from "./failure/request.js";
import { idQuoting } from "./message-id.js";
import type { Rule, RuleFinding } from "./rule.js";

function headline({ status, code, state, messages: [message] }: ApiFailure, errorText: string): string {
  const answer = [status, code].filter(Boolean).join(" ");
  const what = state
    ? `the API reports ${state}`
    : answer
      ? `the API returned ${answer}`
      : "the API reported a failure";
  return message ? `${what}: ${message}` : `${what}. The provider's error: ${errorText}`;
}

function statusAdvice({ status, error }: Failure, { state }: ApiFailure, wasRetried: boolean): string {
  if (status === 404 && error?.source === "backend")
    return "Check the names and the region in the backend block, or create the bucket or container for the state.";
  if (status === 404)
    return "The request refers to something that does not exist. Check the ids and names in the request.";
  if (status === 409 || status === 412)
    return "The request conflicts with an existing object or operation. If another change is in progress, wait for it. If the object already exists, import it.";
  if (status === 501 || status === 505)
    return "This server does not support the call: remove the setting, or use a server that has it.";
  if (status && status >= 500)
    return wasRetried
      ? "The API failed on every attempt. If the message names nothing that you can fix, send it to whoever runs the API."
      : "This is a server-side error: try again, and contact whoever runs the API if it persists.";
  return state
    ? "Waiting longer will not help. Fix the problem that the API reports. The failed object may still exist."
    : "";
}

function callOf(error: Diagnostic, exchange: Exchange | undefined): string | undefined {
  const request = exchange?.request;
  return failureInError(error).call ?? request?.call.action ?? (request && `${request.method} ${request.path}`);
}

function failureEvidence({ refusal, source, at }: Diagnostic, exchange: Exchange | undefined): Evidence[] {
  const answer = exchange
    ? [requestEvidence("request", exchange), responseEvidence("response", exchange)]
    : refusal
      ? [{ ...lineEvidence("response", refusal.at, `status ${refusal.status}`), status: refusal.status }]
      : [];
  return source === "backend" ? answer : [...answer, lineEvidence("error", at)];
}

function apiErrorFinding(
  operation: Operation,
  traces: ApplyTraces,
  error: Diagnostic,
  others: Diagnostic[],
): RuleFinding {
  const exchange = failingExchange(operation, error);
  const answer = failureOf(error, exchange?.response ?? error.refusal);
  const { status, code, messages } = answer;
  const [message, ...more] = messages;
  const errorText = errorTextOf(error);
  const text = [errorText, ...messages].join(". ");
  const { address, command, exchanges } = operation;
  const failure: Failure = { text, status, code, address, action: workOf(operation)?.action, error, exchange, command };
  const gathered = gather(operation, traces, text, exchange);
  const added = [
    ...more.filter((other) => !message?.includes(other)).map((other) => `The API also says: ${other}`),
    ...(exchange ? historyOf(operation, exchange) : []),
    ...gathered.facts,
  ];
  const isBackends = error.source === "backend";
  const details = [
    ...added,
    ...(message && message !== errorText && !isBackends
      ? [`The provider's error: ${errorText.replace(message, "…")}`]
      : []),
    ...others.map((other) => `The resource also failed with: ${errorTextOf(other)}`),
  ];
  const wasRetried = repeatsIn(exchanges).some(({ count, last }) => count > 1 && last === exchange);
  const advice = knownAdvice(failure) ?? statusAdvice(failure, answer, wasRetried);
  return {
    severity: "error",
    messageId: idQuoting("refused", message ?? errorText),
    message: `${isBackends ? "the backend could not access the state, because " : ""}${headline(answer, errorText)}`,
    advice,
    addsNothing: error.source === "console" && !exchange && !added.length && !advice,
    status,
    code,
    denial: isDenial(failure)
      ? denialIn(text, callOf(error, exchange) ?? (address && `a call for ${address}`))
      : undefined,
    details: details.length ? details : undefined,
    source: error.configuredAt,
    evidence: [...gathered.evidence, ...failureEvidence(error, exchange)],
  };
}

export const apiError: Rule = {
  name: "api-error",
  summary: "A request failed for good and failed its resource.",
  expected: "The API accepts the request.",
  error: {
    kind: "api",
    check(errors, operation, _found, traces) {
      if (!operation.address) return errors.map((error) => apiErrorFinding(operation, traces, error, []));
      const [first, ...others] = errors;
      return [apiErrorFinding(operation, traces, first, others)];
    },
  },
};
