// The wording for unfinished work, shared by the rule `stuck`, the coverage notes and the live views.

import { failureInResponse, hasFailedState, troubleIn } from "../api/failure.js";
import { isNotFound } from "../api/repeats.js";
import { isExpression } from "../model/address.js";
import { formatDuration } from "../model/duration.js";
import type { Exchange } from "../model/exchange.js";
import type { InFlight, Wait } from "../model/operation.js";
import { counted, oneLine } from "../model/text.js";
import { shortened } from "./evidence.js";
import { callText, refusalText } from "./repeat-text.js";

const STATE = /"\w{0,20}(?:[sS]tat(?:e|us)|[pP]hase)"\s*:\s*"([\w -]{1,40})"|<\w{0,20}[sS]tat(?:e|us)>([\w -]{1,40})</;

/** These words stand in a healthy object too, so they do not show what a poll waits for. */
const SETTLED = /^(?:(?:en|dis)abled|true|false|ok|success|none)$/i;

function pollText({ response }: Exchange): string {
  if (!response) return "";
  const { state, stateReason } = failureInResponse(response);
  if (state) return `, and reports ${state}${stateReason ? `: ${oneLine(stateReason)}` : ""}`;
  const trouble = troubleIn(response)
    .slice(0, 2)
    .map((text) => shortened(text));
  if (trouble.length) return `, and reports ${trouble.join("; ")}`;
  const [, json, xml = json] = STATE.exec(response.body.text) ?? [];
  return xml && !SETTLED.test(xml) ? `, and reports ${xml}` : "";
}

/** Whether the last poll says what is wrong with the object, and not only that it is not ready. */
export function hasReason({ on, exchange }: Wait): boolean {
  const response = on === "poll" ? exchange?.response : undefined;
  return !!response && (hasFailedState(response) || troubleIn(response).length > 0);
}

/** A clause that says what is awaited and why, such as "GET /v1/a has no answer after 40.0s". */
export function waitText({ on, exchange, tries, lasted }: Wait, address = ""): string {
  if (isExpression(address)) return "Terraform evaluates this expression itself, and no provider is involved";
  if (!exchange) return "no request in the log could be matched to it";
  const { origin } = exchange.request;
  const call = callText(exchange.request) + (on === "response" && origin ? ` at ${origin.replace(/^\/\//, "")}` : "");
  const span = lasted ? formatDuration(lasted) : undefined;
  const often = `${tries === 1 ? "once" : counted(tries, "time")}${span && tries > 1 ? ` in ${span}` : ""}`;
  switch (on) {
    case "retry":
      if (isNotFound(exchange)) return `${call} was tried ${often}, and the object was not found`;
      return `${call} failed ${often} with ${refusalText(exchange)}`;
    case "poll":
      return `${call} was polled ${often}${pollText(exchange)}`;
    case "response":
      return tries > 1
        ? `${call} was sent ${often} with no response`
        : `${call} has no response${span ? ` after ${span}` : ""}`;
    case "unknown":
      return `its last request, ${call}, got its response${span ? ` ${span} earlier` : ""}`;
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
export function doingText(
  { kind, action, address = "" }: Pick<InFlight, "kind" | "action" | "address">,
  { elapsed }: Wait,
): string {
  const reading = kind === "refresh" ? "being refreshed" : kind === "read" ? "being read" : "running";
  const doing = isExpression(address) ? "being evaluated" : action && action !== "Read" ? DOING[action] : reading;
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
