// The one model of a repeated call: the consecutive tries of one operation, and how they ended.

import { type Exchange, hasFailed, sameRequest } from "../model/exchange.js";
import { isPoll } from "./conventions/long-running.js";
import { isTransient } from "./retries.js";

/** The most calls in one round of a retry loop. A loop may read the object, for example, before each refused write. */
export const LOOP = 3;
/** The longest back-off of the common SDKs is five minutes. After a longer pause, the same call is a new one. */
const LONGEST_PAUSE_MS = 6 * 60_000;

export interface Repeat {
  /** `retry`: each try got an error status, 404 included. `poll`: each was an equal read that succeeded. */
  readonly kind: "retry" | "poll";
  /** The answered tries that were kept. The try that ended a retry by succeeding is not among them. */
  readonly tries: readonly Exchange[];
  /** The number of tries, including those that were not kept. */
  readonly count: number;
  readonly last: Exchange;
  /** A retry ended with this try, which succeeded. */
  readonly accepted?: Exchange;
}

interface Series extends Repeat {
  tries: Exchange[];
  count: number;
  last: Exchange;
  accepted?: Exchange;
  lastIndex: number;
}

/** A retry may carry a new token or version in its body, so only a poll must be the same request throughout. */
function continues({ kind, last, lastIndex }: Series, exchange: Exchange, index: number): boolean {
  const pause = (exchange.request.at.time ?? 0) - (last.response?.at.time ?? Number.NaN);
  if (pause > LONGEST_PAUSE_MS) return false;
  return kind === "retry" ? index - lastIndex <= LOOP : sameRequest(last.request, exchange.request);
}

/** Whether a read found nothing. That is an existence check, or a wait for a new object, and no refusal. */
export function isNotFound({ intent, response }: Exchange): boolean {
  return intent === "read" && response?.status === 404;
}

function isRepeat({ kind, count, last, accepted }: Repeat): boolean {
  if (count > 1) return true;
  return kind === "poll" ? isPoll(last) : accepted !== undefined || (!!last.response && isTransient(last.response));
}

/** The retries and polls among one operation's exchanges, in the order of their first tries. */
export function repeatsIn(exchanges: readonly Exchange[]): Repeat[] {
  const all: Series[] = [];
  const open = new Map<string, Series>();
  for (const [index, exchange] of exchanges.entries()) {
    const { request, response, intent, equalTries = 0 } = exchange;
    if (!response) continue;
    const kind = hasFailed(exchange) ? "retry" : "poll";
    const call = `${request.method} ${request.path} ${request.call.action}`;
    const keys = { retry: call, poll: `${call} ${request.query} ${intent === "read" ? request.body.text : ""}` };
    const seriesOf = (key: string): Series | undefined => {
      const series = open.get(key);
      return series && continues(series, exchange, index) ? series : undefined;
    };
    const retry = seriesOf(keys.retry);
    if (kind === "poll" && retry) {
      retry.accepted = exchange;
      open.delete(keys.retry);
    }
    if (kind === "poll" && intent !== "read") {
      // The reads before a write and those after it are about different states of the object.
      for (const [key, series] of open) if (series.kind === "poll" || isNotFound(series.last)) open.delete(key);
      continue;
    }
    const series = seriesOf(keys[kind]) ?? { kind, tries: [], count: 0, last: exchange, lastIndex: index };
    if (!series.count) all.push(series);
    series.tries.push(exchange);
    series.count += 1 + equalTries;
    series.last = exchange;
    series.lastIndex = index;
    open.set(keys[kind], series);
  }
  return all.filter(isRepeat);
}

/** The milliseconds from the first try to the last answer, if the log has times. */
export function lengthOf({ tries: [first], last, accepted = last }: Repeat): number | undefined {
  const [start, end] = [first?.request.at.time, accepted.response?.at.time];
  return start === undefined || end === undefined ? undefined : Math.max(0, end - start);
}
