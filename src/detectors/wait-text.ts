// The wording for unfinished work, shared by the rule `stuck`, the coverage notes and the live views.

import { failureInResponse } from "../api/failure.js";
import { formatDuration } from "../model/duration.js";
import type { Exchange, Request } from "../model/exchange.js";
import type { InFlight, Wait } from "../model/operation.js";
import { counted, oneLine } from "../model/text.js";

const STATE = /"\w{0,20}(?:[sS]tat(?:e|us)|[pP]hase)"\s*:\s*"([\w -]{1,40})"|<\w{0,20}[sS]tat(?:e|us)>([\w -]{1,40})</;

/** A call's name, such as `RunInstances` or `GET /v1/things/a`. */
export function callText({ method, path, call }: Request): string {
  return call.action || `${method} ${path}`.trim();
}

/** A refusal in the API's words, such as `500 InsufficientCapacity: There is none`. */
function refusalText({ response }: Exchange): string {
  if (!response) return "";
  const {
    code,
    messages: [message],
  } = failureInResponse(response);
  const status = [response.status, (code !== message && code) || (!message && response.statusText)]
    .filter(Boolean)
    .join(" ");
  return message ? `${status}: ${oneLine(message)}` : status;
}

function pollText({ response }: Exchange): string {
  if (!response) return "";
  const { state, stateReason } = failureInResponse(response);
  if (state) return `, and says ${state}${stateReason ? `: ${oneLine(stateReason)}` : ""}`;
  const [, json, xml = json] = STATE.exec(response.body.text) ?? [];
  return response.status === 404 ? ", and finds nothing" : xml ? `, and says ${xml}` : "";
}

/** A clause that says what is awaited and why, such as "GET /v1/a has no answer after 40.0s". */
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

/** The API's last answer to the awaited call, without the counts and times that `waitText` adds. */
export function lastAnswerText({ on, exchange }: Wait): string {
  if (!exchange) return "";
  return on === "retry" ? refusalText(exchange) : on === "poll" ? pollText(exchange) : "";
}

type Sender = Pick<InFlight, "address" | "exchanges">;

const DOING = {
  Create: "being created",
  Update: "being updated",
  Delete: "being destroyed",
  Replace: "being replaced",
};

/** What is being done and for how long, such as "being created after 2m". */
export function doingText({ kind, action }: Pick<InFlight, "kind" | "action">, { elapsed }: Wait): string {
  const reading = kind === "refresh" ? "being refreshed" : kind === "read" ? "being read" : "at work";
  const doing = action && action !== "Read" ? DOING[action] : reading;
  return elapsed ? `${doing} after ${formatDuration(elapsed)}` : doing;
}

/** Who is waiting, for the middle of a sentence: an address, or a phrase such as "the backend". */
export function senderPhrase({ address, exchanges }: Sender): string {
  const call = exchanges[0]?.request.call;
  if (address) return address;
  if (call?.resourceType) return `one ${call.resourceType}`;
  return call?.byBackend ? "the backend" : call?.provider ? `the provider ${call.provider}` : "the run";
}

/** Who is waiting, for the start of a sentence. */
export function senderText(sender: Sender): string {
  const phrase = senderPhrase(sender);
  return sender.address ? phrase : phrase.charAt(0).toUpperCase() + phrase.slice(1);
}
