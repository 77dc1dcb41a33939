/* What a piece of work that has not finished is waiting for, from its requests, and that in words. */

import { apiErrorCodeOf, apiMessageOf } from "../api/api-message.js";
import { isPoll } from "../api/conventions/long-running.js";
import { failureIn } from "../api/failed-poll.js";
import { isRead } from "../api/intent.js";
import { isRefused, isThrottled, isTransient, sameCall } from "../api/retries.js";
import { formatDuration } from "../model/duration.js";
import { type Exchange, type Request, type Response, sameRequest } from "../model/exchange.js";
import type { Operation, Wait } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { counted, oneLine } from "../model/text.js";

/** A loop may make a few calls in turn, such as a read and then the write that is refused. */
const LOOP = 3;
/** A try that has been unanswered for this long is no longer just the next of a series. */
const SILENT_MS = 30_000;
const MINUTE = 60_000;
const STATE = /"\w{0,20}(?:[sS]tat(?:e|us)|[pP]hase)"\s*:\s*"([\w -]{1,40})"|<\w{0,20}[sS]tat(?:e|us)>([\w -]{1,40})</;

/** The refusals in a row of the call that was refused last, if it is being tried again. */
function refusalsOf(exchanges: readonly Exchange[]): Exchange[] {
  const last = exchanges.slice(-LOOP).findLast(isRefused);
  if (!last?.response) return [];
  const tries = exchanges.filter(({ request, response }) => response && sameCall(request, last.request));
  const refusals = tries.slice(tries.findLastIndex((exchange) => !isRefused(exchange)) + 1);
  return refusals.length > 1 || (isTransient(last.response) && tries.at(-1) === exchanges.at(-1)) ? refusals : [];
}

/** What the sender of `exchanges` waits for at the log's time `now`. `at` is a line that shows it at work. */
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
  const alike = exchanges
    .slice(exchanges.findLastIndex(({ request }) => !isRead(request) && !sameRequest(request, last.request)) + 1)
    .filter(({ request }) => sameRequest(request, last.request));
  const answered = alike.filter(({ response }) => response);
  const unanswered = alike.slice(alike.findLastIndex(({ response }) => response) + 1);
  if ((since(unanswered[0]) ?? 0) >= SILENT_MS) return wait("response", unanswered);
  const refusals = refusalsOf(exchanges);
  if (refusals.length) return wait("retry", refusals);
  if (isRead(last.request) && answered.length > (isPoll(last) ? 0 : 1)) return wait("poll", answered, skippedPolls);
  return unanswered.length ? wait("response", unanswered) : { ...wait("unknown", [last]), tries: 0 };
}

/** A limit on how much may exist, which waiting does not lift, though some APIs give it the status of throttling. */
function isQuota(response: Response): boolean {
  const words = `${apiErrorCodeOf(response)} ${apiMessageOf(response)}`;
  return /quota/i.test(words) && !/rate|per (?:second|minute)|throttl/i.test(words);
}

/** Whether a call has failed more often, or for longer, than healthy runs see it do. */
export function keepsFailing({ on, exchange, tries, lasted = 0 }: Wait): boolean {
  const response = exchange?.response;
  if (!response) return on === "response" && tries >= 3 && lasted >= MINUTE;
  if (on === "poll") return tries > 1 && failureIn(response) !== undefined;
  if (on !== "retry") return false;
  // Throttling passes, and so does a refusal while another object settles.
  const mayPass = isThrottled(response) ? !isQuota(response) : (response.status ?? 0) < 500;
  return mayPass ? tries >= 5 && lasted >= 2 * MINUTE : tries >= 5 || (tries >= 3 && lasted >= MINUTE);
}

/** `RunInstances`, or `GET /v1/things/a`. */
export function callText({ method, path, call }: Request): string {
  return call.action || `${method} ${path}`.trim();
}

/** `500 InsufficientCapacity: There is none`, in the API's own words. */
export function refusalText({ response }: Exchange): string {
  const [code, message] = response ? [apiErrorCodeOf(response), apiMessageOf(response)] : [];
  const status = [response?.status, (code !== message && code) || (!message && response?.statusText)]
    .filter(Boolean)
    .join(" ");
  return message ? `${status}: ${oneLine(message)}` : status;
}

function pollText({ response }: Exchange): string {
  if (!response) return "";
  const failure = failureIn(response);
  if (failure) return `, and says ${failure.state}${failure.reason ? `: ${oneLine(failure.reason)}` : ""}`;
  const [, json, xml = json] = STATE.exec(response.body.text) ?? [];
  return response.status === 404 ? ", and finds nothing" : xml ? `, and says ${xml}` : "";
}

/** What is waited for and why, as a clause. */
export function waitText({ on, exchange, tries, lasted }: Wait): string {
  if (!exchange) return "no request in the log is known to be its own";
  const { origin } = exchange.request;
  const call = callText(exchange.request) + (on === "response" && origin ? ` at ${origin.replace(/^\/\//, "")}` : "");
  const span = lasted ? formatDuration(lasted) : undefined;
  const often = `${tries === 1 ? "once" : counted(tries, "time")}${span && tries > 1 ? ` in ${span}` : ""}`;
  switch (on) {
    case "retry":
      return `${call} was refused ${often} with ${refusalText(exchange)}`;
    case "poll":
      return `${call} was polled ${often}${pollText(exchange)}`;
    case "response":
      return tries > 1
        ? `${call} was sent ${often} and not answered`
        : `${call} has no answer${span ? ` after ${span}` : ""}`;
    case "unknown":
      return `its last request, ${call}, was answered${span ? ` ${span} earlier` : ""}`;
  }
}

const DOING = {
  Create: "being created",
  Update: "being updated",
  Delete: "being destroyed",
  Replace: "being replaced",
};

/** `being created`, with how long it has been at it. */
export function doingText({ kind, action }: Pick<Operation, "kind" | "action">, { elapsed }: Wait): string {
  const reading = kind === "refresh" ? "being refreshed" : kind === "read" ? "being read" : "at work";
  const doing = action && action !== "Read" ? DOING[action] : reading;
  return elapsed ? `${doing} after ${formatDuration(elapsed)}` : doing;
}

/** Its address, or else what is known of whose it is. */
export function senderText({ address, exchanges }: Pick<Operation, "address" | "exchanges">): string {
  const call = exchanges[0]?.request.call;
  if (address) return address;
  if (call?.resourceType) return `One ${call.resourceType}`;
  return call?.byBackend ? "The backend" : call?.provider ? `The provider ${call.provider}` : "The run";
}
