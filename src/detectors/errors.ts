import { errorTextOf, readApiText } from "../api/error-text.js";
import { stageOfSummary } from "../ingest/terraform/inconsistency.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Operation } from "../model/operation.js";
import { CONFIGURATION } from "./failure/known.js";
import { failingExchange } from "./failure/request.js";

const NULL_VALUE =
  /Received null value, however the target type|[Cc]annot assign (?:expression of type|value) \(null\)/;
const SET_UP = /\bstate\b|backend|workspace|configuring|credential|provider|module/i;
/** A provisioner's output is another program's, whatever status it mentions. */
const PROVISIONER = /provisioner (?:error|failed)|^Error running command/;

export type ErrorKind = "result" | "vanished" | "final-plan" | "plan" | "invalid-result" | "null" | "api" | "other";

/** Every error is of exactly one kind, and each kind has its rule, so that none is reported twice or not at all. */
function kindOf(operation: Operation, error: Diagnostic): ErrorKind {
  if (error.source === "plan") return "other";
  const stage = error.inconsistency?.stage ?? stageOfSummary(error.summary);
  if (stage === "result") {
    const [problem] = error.inconsistency?.problems ?? [];
    if (problem?.path.length) return "result";
    if (problem) return problem.kind === "vanished" ? "vanished" : "invalid-result";
    // A log file has no detail for core's own errors, so the traffic has to show what was wrong.
    return operation.exchanges.at(-1)?.response?.status === 404 && operation.action !== "Delete"
      ? "vanished"
      : "result";
  }
  if (stage) return stage === "refresh" ? "invalid-result" : stage;
  if (NULL_VALUE.test(errorTextOf(error))) return "null";
  if (CONFIGURATION.test(error.summary) || PROVISIONER.test(error.summary)) return "other";
  // The backend and the provider's own set-up make requests too, but fail no resource.
  if (!operation.address && SET_UP.test(`${error.summary} ${error.vertex ?? ""}`)) return "other";
  const { status, code, message } = readApiText(error);
  return status || code || message || failingExchange(operation, error) ? "api" : "other";
}

/** A sign that a resource failed is none of its errors if a crash explains it. */
export function errorsOf(operation: Operation, kind: ErrorKind): Diagnostic[] {
  return operation.errors.filter(
    (error) => !(operation.lost && error.source === "walk") && kindOf(operation, error) === kind,
  );
}
