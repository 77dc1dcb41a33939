import { isPoll } from "../api/conventions/long-running.js";
import { isRefused, isThrottled, isTransient, sameCall } from "../api/retries.js";
import type { Action } from "../model/change.js";
import { durationOf, type Exchange, sameRequest } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { lostProvider, workOf } from "../model/operation.js";
import { detach } from "../model/text.js";

/** Where an operation's own time went, in milliseconds. The rest is the provider's, or is not logged. */
export interface Split {
  api: number;
  /** Between a refusal and the next try. */
  backoff: number;
  /** In polls, and between them. */
  polling: number;
}

/** One change or read in time. Times are the log's, in milliseconds, and missing where it has no clock. */
export interface Span extends Split {
  /** `type.?` for requests that are known only by their resource's type. */
  address: string;
  kind: Operation["kind"];
  action?: Action;
  unit?: string;
  run: number;
  file: string;
  line: number;
  /** The last line that is known to be its own. */
  endLine: number;
  start?: number;
  end?: number;
  /** What the console says that it took. */
  elapsed?: number;
  requests: number;
  /** When each refusal came that was followed by another try. */
  retries: readonly (number | undefined)[];
  throttled: number;
  failed: boolean;
}

const NO_RETRIES: Span["retries"] = [];

export function durationOfSpan({ start, end, elapsed }: Span): number | undefined {
  return start === undefined || end === undefined ? elapsed : Math.max(0, end - start);
}

function samePoll(one: Exchange | undefined, other: Exchange | undefined): boolean {
  return !!one && !!other && sameRequest(one.request, other.request) && !isRefused(one) && !isRefused(other);
}

function splitOf(exchanges: readonly Exchange[]): Split {
  const split = { api: 0, backoff: 0, polling: 0 };
  exchanges.forEach((exchange, at) => {
    const [before, after] = [exchanges[at - 1], exchanges[at + 1]];
    const [answered, sent] = [before?.response?.at.time, exchange.request.at.time];
    const pause = answered === undefined || sent === undefined ? 0 : Math.max(0, sent - answered);
    const polls =
      exchange.intent === "read" && (isPoll(exchange) || samePoll(before, exchange) || samePoll(exchange, after));
    split[polls ? "polling" : "api"] += durationOf(exchange) ?? 0;
    if (before && isRefused(before)) split.backoff += pause;
    else if (polls) split.polling += pause;
  });
  return split;
}

function isRetried(exchange: Exchange, next: Exchange | undefined): boolean {
  if (!next || !exchange.response) return false;
  return isTransient(exchange.response) || (isRefused(exchange) && sameCall(exchange.request, next.request));
}

export function spanOf(operation: Operation): Span | undefined {
  const { kind, unit, run, errors, wait } = operation;
  const { action, start, end, elapsed } = workOf(operation) ?? {};
  const exchanges = operation.exchanges.filter((exchange) => exchange.address === operation.address);
  // Work takes its time even where it is not known which instance's it is.
  const type = exchanges[0]?.request.call.resourceType;
  const address = operation.address ?? (type && `${type}.?`);
  const firstSent = exchanges[0]?.request.at;
  const first = start ?? firstSent ?? end;
  if (!address || !first || !(action || start || exchanges.length || errors.length)) return undefined;
  const last = exchanges.at(-1)?.response ?? exchanges.at(-1)?.request;
  // The console's line for a read has no time of its own, and that of the entry before it may be long past.
  const began = action === "Read" ? (firstSent?.time ?? first.time) : (first.time ?? firstSent?.time);
  const lasted = wait?.elapsed ?? elapsed;
  // A log file has no line for a change's end.
  const ends = [end?.time, last?.at.time, began === undefined || !lasted ? undefined : began + lasted];
  const known = ends.filter((time) => time !== undefined);
  const retried = exchanges.filter((exchange, at) => isRetried(exchange, exchanges[at + 1]));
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
    ...splitOf(exchanges),
    requests: exchanges.length + operation.skippedPolls,
    retries: retried.length ? retried.map(({ response }) => response?.at.time) : NO_RETRIES,
    throttled: exchanges.filter(({ response }) => response && isThrottled(response)).length,
    failed: errors.length > 0 || lostProvider(operation),
  };
}
