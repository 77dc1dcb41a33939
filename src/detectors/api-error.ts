import { errorTextOf } from "../api/error-text.js";
import { failureInError, failureOf } from "../api/failure.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Exchange } from "../model/exchange.js";
import type { ApiFailure } from "../model/failure.js";
import type { Operation } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import { lineEvidence, requestEvidence, responseEvidence } from "./evidence.js";
import { denialIn } from "./failure/denial.js";
import { type Failure, isDenial, knownAdvice } from "./failure/known.js";
import { failingExchange, historyOf } from "./failure/request.js";
import { idQuoting } from "./message-id.js";
import type { Rule, RuleFinding } from "./rule.js";

function headline({ status, code, state, messages: [message] }: ApiFailure, errorText: string): string {
  const answer = [status, code].filter(Boolean).join(" ");
  const what = state ? `the API says ${state}` : answer ? `the API answered ${answer}` : "the API reported a failure";
  return message ? `${what}: ${message}` : `${what}, and the error reads: ${errorText}`;
}

function generalAdvice({ status }: Failure, { state }: ApiFailure): string {
  if (status === 404) return "Something that the request refers to does not exist: check the ids and names in it.";
  if (status === 409 || status === 412)
    return "The request conflicts with what the API has: wait if another change is under way, and import the object if it exists already.";
  if (status && status >= 500) return "The fault is on the API's side: try again, and tell its operator if it stays.";
  if (state)
    return "Waiting longer will not help: remove the cause that the API gives. The failed object may still exist.";
  return "Trying again will not help: change what the message names.";
}

function callOf(error: Diagnostic, exchange: Exchange | undefined): string | undefined {
  const request = exchange?.request;
  return failureInError(error).call ?? request?.call.action ?? (request && `${request.method} ${request.path}`);
}

function findingFor(operation: Operation, error: Diagnostic, others: Diagnostic[]): RuleFinding {
  const exchange = failingExchange(operation, error);
  const answer = failureOf(error, exchange?.response);
  const { status, code, messages } = answer;
  const [message, ...more] = messages;
  const errorText = errorTextOf(error);
  const text = [errorText, ...messages].join(". ");
  const failure: Failure = { text, status, code, address: operation.address, action: workOf(operation)?.action, error };
  const details = [
    ...more.filter((other) => !message?.includes(other)).map((other) => `The API adds: ${other}`),
    ...(message && message !== errorText ? [`The provider's error: ${errorText.replace(message, "[as above]")}`] : []),
    ...(exchange ? historyOf(operation, exchange) : []),
    ...others.map((other) => `It also failed with: ${errorTextOf(other)}`),
  ];
  return {
    severity: "error",
    messageId: idQuoting("refused", message ?? errorText),
    message: headline(answer, errorText),
    advice: knownAdvice(failure) ?? generalAdvice(failure, answer),
    status,
    code,
    denial: isDenial(failure)
      ? denialIn(text, callOf(error, exchange) ?? (operation.address && `a call for ${operation.address}`))
      : undefined,
    details: details.length ? details : undefined,
    source: error.configuredAt,
    evidence: [
      ...(exchange ? [requestEvidence("request", exchange), responseEvidence("response", exchange)] : []),
      lineEvidence("error", error.at),
    ],
  };
}

export const apiError: Rule = {
  name: "api-error",
  summary: "A request failed for good and failed its resource.",
  expected: "The API accepts the request.",
  error: {
    kind: "api",
    check(errors, operation) {
      if (!operation.address) return errors.map((error) => findingFor(operation, error, []));
      const [first, ...others] = errors;
      return [findingFor(operation, first, others)];
    },
  },
};
