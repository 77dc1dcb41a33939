import { apiMessageOf } from "../correlate/api-message.js";
import { failedBehindSuccess } from "../correlate/conventions/long-running.js";
import { stageOfSummary } from "../ingest/terraform/inconsistency.js";
import type { Diagnostic } from "../model/diagnostic.js";
import { type Exchange, hasFailed, isWrite } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { oneLine } from "../model/text.js";

const NULL_VALUE =
  /Received null value, however the target type|[Cc]annot assign (?:expression of type|value) \(null\)/;
/** How the common SDKs put an HTTP status into an error. */
const STATUS =
  /(?:status[ _]?code[:= ]{1,3}|googleapi: Error |unexpected status |\bstatus[: ]{1,2}|\bCode: |\bHTTP |\bRESPONSE |https?:\/\/\S{1,500}: )([45]\d\d)\b|\b([45]\d\d) (?:Bad Request|Unauthorized|Forbidden|Not Found|Conflict|Unprocessable|Too Many|Internal Server|Service Unav)/i;

const SET_UP = /\bstate\b|backend|workspace|configuring|credential|provider|module/i;

export function textOf({ summary, detail }: Diagnostic): string {
  return oneLine(`${summary} ${detail}`.slice(0, 20_000));
}

export function statusIn(error: Diagnostic): number | undefined {
  const match = STATUS.exec(textOf(error));
  return match ? Number(match[1] ?? match[2]) : undefined;
}

/** The request that failed the resource: the one that its error quotes, or a last write that was refused. */
export function failingExchange({ exchanges }: Operation, error: Diagnostic): Exchange | undefined {
  const text = textOf(error);
  const status = statusIn(error);
  const failed = exchanges.filter((exchange) => hasFailed(exchange) || failedBehindSuccess(exchange));
  const quoted = failed.findLast(({ response }) => {
    const message = response && apiMessageOf(response);
    return (
      message !== undefined &&
      message.length > 5 &&
      text.includes(oneLine(message)) &&
      (status ?? response?.status) === response?.status
    );
  });
  const last = failed.at(-1);
  const isFinal =
    last !== undefined &&
    last === exchanges.at(-1) &&
    last.pairing !== "guessed" &&
    (isWrite(last.request) || last.response?.status !== 404);
  return (
    quoted ?? failed.findLast(({ response }) => response?.status === status) ?? (isFinal && !status ? last : undefined)
  );
}

export type ErrorKind = "result" | "vanished" | "final-plan" | "plan" | "invalid-result" | "null" | "api" | "other";

/** Every error is of exactly one kind, and each kind has its rule, so that none is reported twice or not at all. */
function kindOf(operation: Operation, error: Diagnostic): ErrorKind {
  const stage = error.inconsistency?.stage ?? stageOfSummary(error.summary);
  if (stage === "result") {
    const [problem] = error.inconsistency?.problems ?? [];
    if (problem?.path.length) return "result";
    if (problem) return problem.kind === "vanished" ? "vanished" : "invalid-result";
    // A log file has the summary only, so the traffic has to show what was wrong.
    return operation.exchanges.at(-1)?.response?.status === 404 && operation.action !== "Delete"
      ? "vanished"
      : "result";
  }
  if (stage) return stage === "refresh" ? "invalid-result" : stage;
  if (NULL_VALUE.test(textOf(error))) return "null";
  // The backend and the provider's own set-up make requests too, but fail no resource.
  if (!operation.address && SET_UP.test(error.summary)) return "other";
  return statusIn(error) || failingExchange(operation, error) ? "api" : "other";
}

export function errorsOf(operation: Operation, kind: ErrorKind): Diagnostic[] {
  return operation.errors.filter((error) => kindOf(operation, error) === kind);
}
