import { isPoll } from "../api/conventions/long-running.js";
import { isNotFound, lengthOf, type Repeat, repeatsIn } from "../api/repeats.js";
import { isThrottled } from "../api/retries.js";
import { isSerial } from "../detectors/failure/failure.js";
import { repeatWithReason } from "../detectors/repeat-text.js";
import type { Action } from "../model/change.js";
import { durationOf, type Exchange } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { lostProvider, workOf } from "../model/operation.js";
import { detach } from "../model/text.js";

/** How an operation's time was spent, in milliseconds. Any remainder was spent in the provider, or is not logged. */
interface TimeBreakdown {
  api: number;
  /** Time between a failed attempt and its retry. */
  backoff: number;
  /** Time in polls and between them. */
  polling: number;
}

/** The timing of one change or read. Times are in milliseconds, and are missing if the log has no timestamps. */
export interface OperationSpan extends TimeBreakdown {
  /** `type.?` for requests that are known only by their resource's type. */
  address: string;
  kind: Operation["kind"];
  action?: Action;
  unit?: string;
  run: number;
  file: string;
  line: number;
  /** The last log line that is known to belong to the operation. */
  endLine: number;
  start?: number;
  end?: number;
  /** The duration that the console reports. */
  elapsed?: number;
  requests: number;
  /** The time of each failed response that was followed by a retry. */
  retries: readonly (number | undefined)[];
  /** A sentence that describes the call that was retried for the longest time. */
  longestRetry?: string;
  /** The run used -parallelism=1. */
  isSerial?: boolean;
  throttled: number;
  failed: boolean;
}

const NO_RETRIES: OperationSpan["retries"] = [];

export function durationOfSpan({ start, end, elapsed }: OperationSpan): number | undefined {
  return start === undefined || end === undefined ? elapsed : Math.max(0, end - start);
}

function timeBreakdownOf(exchanges: readonly Exchange[], repeats: readonly Repeat[]): TimeBreakdown {
  // Two reads of an object with other calls between them are not necessarily polling.
  const isWait = ({ kind, count, tries: [first], last }: Repeat): boolean =>
    kind === "poll" && (count > 2 || isPoll(last) || exchanges[exchanges.indexOf(last) - 1] === first);
  const polls = new Set(repeats.filter(isWait).flatMap(({ tries }) => tries));
  const retried = new Set(repeats.flatMap(retriedIn));
  const split = { api: 0, backoff: 0, polling: 0 };
  exchanges.forEach((exchange, at) => {
    const before = exchanges[at - 1];
    const [answered, sent] = [before?.response?.at.time, exchange.request.at.time];
    const pause = answered === undefined || sent === undefined ? 0 : Math.max(0, sent - answered);
    split[polls.has(exchange) ? "polling" : "api"] += durationOf(exchange) ?? 0;
    if (before && retried.has(before)) split.backoff += pause;
    else if (polls.has(exchange) || (before && polls.has(before) && isNotFound(exchange))) split.polling += pause;
  });
  return split;
}

/** The attempts that were followed by a retry. */
function retriedIn({ kind, tries, accepted }: Repeat): readonly Exchange[] {
  return kind === "poll" ? [] : accepted ? tries : tries.slice(0, -1);
}

function longestRetryOf(repeats: readonly Repeat[]): string | undefined {
  const [longest] = repeats
    .filter(({ kind }) => kind === "retry")
    .sort((one, other) => (lengthOf(other) ?? 0) - (lengthOf(one) ?? 0));
  return longest && detach(repeatWithReason(longest));
}

export function spanOf(operation: Operation): OperationSpan | undefined {
  const { kind, unit, run, errors, wait } = operation;
  const { action, start, end, elapsed } = workOf(operation) ?? {};
  const exchanges = operation.exchanges.filter((exchange) => exchange.address === operation.address);
  // Requests are timed even if only their resource type is known.
  const type = exchanges[0]?.request.call.resourceType;
  const address = operation.address ?? (type && `${type}.?`);
  const firstSent = exchanges[0]?.request.at;
  const first = start ?? firstSent ?? end;
  if (!address || !first || !(action || start || exchanges.length || errors.length)) return undefined;
  const last = exchanges.at(-1)?.response ?? exchanges.at(-1)?.request;
  // The console line for a read has no timestamp, and the preceding log entry may be much older.
  const began = action === "Read" ? (firstSent?.time ?? first.time) : (first.time ?? firstSent?.time);
  const lasted = wait?.elapsed ?? elapsed;
  // A TF_LOG_PATH file has no line for the end of a change, so the latest known time is used.
  const ends = [end?.time, last?.at.time, began === undefined || !lasted ? undefined : began + lasted];
  const known = ends.filter((time) => time !== undefined);
  const repeats = repeatsIn(exchanges);
  const retried = repeats
    .flatMap(retriedIn)
    .flatMap(({ response, equalTries = 0 }) => Array.from({ length: 1 + equalTries }, () => response?.at.time));
  return {
    address: detach(address),
    kind,
    action,
    unit,
    run,
    file: first.file,
    line: first.line,
    endLine: Math.max(first.line, end?.file === first.file ? end.line : (wait?.at.line ?? 0), last?.endLine ?? 0),
    start: began,
    end: known.length ? Math.max(...known) : undefined,
    elapsed: lasted,
    ...timeBreakdownOf(exchanges, repeats),
    requests: exchanges.length + operation.skippedPolls,
    retries: retried.length ? retried : NO_RETRIES,
    longestRetry: retried.length ? longestRetryOf(repeats) : undefined,
    isSerial: isSerial(operation.command),
    throttled: exchanges.filter(({ response }) => response && isThrottled(response)).length,
    failed: errors.length > 0 || lostProvider(operation),
  };
}
