// Works out from its requests what unfinished work is waiting for.

import type { Exchange, Response } from "../model/exchange.js";
import { sameRequest } from "../model/exchange.js";
import type { Wait } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { failureInResponse, hasFailedState } from "./failure.js";
import { isRead } from "./intent.js";
import { isNotFound, LOOP, type Repeat, repeatsIn } from "./repeats.js";
import { isThrottled } from "./retries.js";

/**
 * After this long without a response, the sender counts as waiting for that response, and no longer as retrying or
 * polling.
 */
const SILENT_MS = 30_000;
const MINUTE = 60_000;

/** What the sender of `exchanges` is waiting for at log time `now`. `at` is the line to cite if there is no request. */
export function waitOf(exchanges: readonly Exchange[], now: number | undefined, at: Moment): Wait {
  const since = (exchange?: Exchange): number | undefined => {
    const sent = exchange?.request.at.time;
    return sent === undefined || now === undefined ? undefined : Math.max(0, now - sent);
  };
  const wait = (on: Wait["on"], series: readonly Exchange[], tries = series.length): Wait => {
    const exchange = series.at(-1);
    return { on, exchange, tries, lasted: since(series[0]), at: exchange?.request.at ?? at };
  };
  const last = exchanges.at(-1);
  if (!last) return wait("unknown", []);
  const areEquivalent = exchanges
    .slice(exchanges.findLastIndex(({ request }) => !isRead(request) && !sameRequest(request, last.request)) + 1)
    .filter(({ request }) => sameRequest(request, last.request));
  const unanswered = areEquivalent.slice(areEquivalent.findLastIndex(({ response }) => response) + 1);
  if ((since(unanswered[0]) ?? 0) >= SILENT_MS) return wait("response", unanswered);
  const lastAnswered = areEquivalent.findLast(({ response }) => response);
  const round = exchanges.slice(-LOOP);
  const repeats = repeatsIn(exchanges).filter(({ accepted }) => !accepted);
  // A loop may make other calls between its tries, but one refusal or a 404 followed by another call is no loop.
  const isGoingOn = ({ kind, count, last: latest }: Repeat): boolean =>
    kind === "retry" && (count > 1 && !isNotFound(latest) ? round.includes(latest) : latest === lastAnswered);
  const repeat = repeats.findLast(isGoingOn) ?? repeats.findLast(({ last: latest }) => latest === lastAnswered);
  if (repeat) return wait(repeat.kind, repeat.tries, repeat.count);
  return unanswered.length ? wait("response", unanswered) : wait("unknown", [last], 0);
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
  if (!exchange || !response) return on === "response" && tries >= 3 && lasted >= MINUTE;
  if (on === "poll") return tries > 1 && hasFailedState(response);
  if (on !== "retry" || isNotFound(exchange)) return false;
  // Throttling and 4xx refusals, such as "still in use", often end by themselves, so they are given longer.
  const mayPass = isThrottled(response) ? !isQuota(response) : (response.status ?? 0) < 500;
  return mayPass ? tries >= 5 && lasted >= 2 * MINUTE : tries >= 5 || (tries >= 3 && lasted >= MINUTE);
}
