import { errorTextOf } from "../api/error-text.js";
import { failureInError } from "../api/failure.js";
import { stageOfSummary } from "../ingest/terraform/inconsistency.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Operation } from "../model/operation.js";
import { lostProvider, workOf } from "../model/operation.js";
import { CONFIGURATION } from "./failure/known-cli.js";
import { PROVISIONER } from "./failure/provisioner.js";
import { failingExchange } from "./failure/request.js";
import type { Errors } from "./rule.js";

const NULL_VALUE =
  /Received null value, however the target type|[Cc]annot assign (?:expression of type|value) \(null\)/;
const SET_UP = /\bstate\b|backend|workspace|configuring|credential|provider|module/i;

export type ErrorKind = "result" | "vanished" | "final-plan" | "plan" | "invalid-result" | "null" | "api" | "other";

/** Every error has exactly one kind and each kind has one rule, so no error is reported twice or missed. */
function errorKindOf(operation: Operation, error: Diagnostic): ErrorKind {
  if (error.source === "plan") return "other";
  if (error.source === "backend") return "api";
  const stage = error.inconsistency?.stage ?? stageOfSummary(error.summary);
  if (stage === "result") {
    const [problem] = error.inconsistency?.problems ?? [];
    if (problem?.path.length) return "result";
    if (problem) return problem.kind === "vanished" ? "vanished" : "invalid-result";
    // A log file has no detail for this error, so a final 404 is what shows that the object vanished.
    return operation.exchanges.at(-1)?.response?.status === 404 && workOf(operation)?.action !== "Delete"
      ? "vanished"
      : "result";
  }
  if (stage) return stage === "refresh" ? "invalid-result" : stage;
  if (NULL_VALUE.test(errorTextOf(error))) return "null";
  // A provisioner's error quotes another program's output, so a status in it is not the API's.
  if (CONFIGURATION.test(error.summary) || PROVISIONER.test(error.summary)) return "other";
  // The backend and a provider's set-up make requests too, but their errors are not a resource's API failure.
  if (!operation.address && SET_UP.test(`${error.summary} ${error.vertex ?? ""}`)) return "other";
  const { status, code, messages } = failureInError(error);
  return status || code || messages.length || error.refusal || failingExchange(operation, error) ? "api" : "other";
}

/** Classifies each of an operation's errors once. */
export function errorsByKind(operation: Operation): Map<ErrorKind, Errors> {
  const byKind = new Map<ErrorKind, [Diagnostic, ...Diagnostic[]]>();
  for (const error of operation.errors) {
    // If the provider crashed, the crash explains core's bare note that the resource failed.
    if (error.source === "walk" && lostProvider(operation)) continue;
    const kind = errorKindOf(operation, error);
    if (!byKind.get(kind)?.push(error)) byKind.set(kind, [error]);
  }
  return byKind;
}
