// Works out from its requests what unfinished work is waiting for.

import type { Exchange, Response } from "../model/exchange.js";
import { sameRequest } from "../model/exchange.js";
import type { Wait } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { isPoll } from "./conventions/long-running.js";
import { failureInResponse, hasFailedState } from "./failure.js";
import { isRead } from "./intent.js";
import { isRefused, isThrottled, isTransient, sameCall } from "./retries.js";

/** The most calls in one round of a retry loop. A loop may read the object, for example, before each refused write. */
const LOOP = 3;
/**
 * After this long without a response, the sender counts as waiting for that response, and no longer as retrying or
 * polling.
 */
const SILENT_MS = 30_000;
const MINUTE = 60_000;

/** The consecutive refusals of the call that was refused last. Empty unless that call is being retried. */
function refusalsOf(exchanges: readonly Exchange[]): Exchange[] {
  const last = exchanges.slice(-LOOP).findLast(isRefused);
  if (!last?.response) return [];
  const tries = exchanges.filter(({ request, response }) => response && sameCall(request, last.request));
  const refusals = tries.slice(tries.findLastIndex((exchange) => !isRefused(exchange)) + 1);
  return refusals.length > 1 || (isTransient(last.response) && tries.at(-1) === exchanges.at(-1)) ? refusals : [];
}

/** What the sender of `exchanges` is waiting for at log time `now`. `at` is the line to cite if there is no request. */
export function waitOf(
  exchanges: readonly Exchange[],
  skippedPolls: number,
  now: number | undefined,
  at: Moment,
): Wait {
  const since = (exchange?: Exchange): number | undefined => {
    const sent = exchange?.request.at.time;
    return sent === undefined || now === undefined ? undefined : Math.max(0, now - sent);
  };
  const wait = (on: Wait["on"], series: readonly Exchange[], skipped = 0): Wait => {
    const exchange = series.at(-1);
    return { on, exchange, tries: series.length + skipped, lasted: since(series[0]), at: exchange?.request.at ?? at };
  };
  const last = exchanges.at(-1);
  if (!last) return wait("unknown", []);
  const areEquivalent = exchanges
    .slice(exchanges.findLastIndex(({ request }) => !isRead(request) && !sameRequest(request, last.request)) + 1)
    .filter(({ request }) => sameRequest(request, last.request));
  const answered = areEquivalent.filter(({ response }) => response);
  const unanswered = areEquivalent.slice(areEquivalent.findLastIndex(({ response }) => response) + 1);
  if ((since(unanswered[0]) ?? 0) >= SILENT_MS) return wait("response", unanswered);
  const refusals = refusalsOf(exchanges);
  if (refusals.length) return wait("retry", refusals);
  if (last.intent === "read" && answered.length > (isPoll(last) ? 0 : 1)) return wait("poll", answered, skippedPolls);
  return unanswered.length ? wait("response", unanswered) : { ...wait("unknown", [last]), tries: 0 };
}

/**
 * Whether a quota is exhausted. Waiting does not help then, although some APIs answer 429 as they do for throttling.
 */
function isQuota(response: Response): boolean {
  const { code, messages } = failureInResponse(response);
  const words = `${code} ${messages[0]}`;
  return /quota/i.test(words) && !/rate|per (?:second|minute)|throttl/i.test(words);
}

/** Whether a call has failed more often, or for longer, than healthy runs see it do. */
export function keepsFailing({ on, exchange, tries, lasted = 0 }: Wait): boolean {
  const response = exchange?.response;
  if (!response) return on === "response" && tries >= 3 && lasted >= MINUTE;
  if (on === "poll") return tries > 1 && hasFailedState(response);
  if (on !== "retry") return false;
  // Throttling and 4xx refusals, such as "still in use", often end by themselves, so they are given longer.
  const mayPass = isThrottled(response) ? !isQuota(response) : (response.status ?? 0) < 500;
  return mayPass ? tries >= 5 && lasted >= 2 * MINUTE : tries >= 5 || (tries >= 3 && lasted >= MINUTE);
}
