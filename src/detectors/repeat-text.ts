// The wording for a call and its tries, shared by the findings, the coverage notes and `stats`.

import { failureInResponse } from "../api/failure.js";
import { lengthOf, type Repeat } from "../api/repeats.js";
import { formatDuration } from "../model/duration.js";
import type { Exchange, Request } from "../model/exchange.js";
import { counted, oneLine } from "../model/text.js";
import { shortened } from "./evidence.js";

/** A call's name, such as `RunInstances` or `GET /v1/things/a`. */
export function callText({ method, path, call }: Request): string {
  return call.action || `${method} ${path}`.trim();
}

/** A refusal in the API's words, such as `500 InsufficientCapacity: There is none`. */
export function refusalText({ response }: Pick<Exchange, "response">): string {
  if (!response) return "";
  const {
    code,
    messages: [message],
  } = failureInResponse(response);
  const status = [response.status, (code !== message && code) || (!message && response.statusText)]
    .filter(Boolean)
    .join(" ");
  return message ? `${status}: ${oneLine(message).replace(/\\n$/, "")}` : status;
}

/** A retry as a sentence without its full stop: "PUT /a was refused 6 times over 40.0s, and then accepted". */
export function repeatText(retry: Repeat): string {
  const { last, count, accepted } = retry;
  const length = lengthOf(retry) ?? 0;
  const time = length >= 1000 ? ` over ${formatDuration(length)}` : "";
  return `${callText(last.request)} failed ${counted(count, "time")}${time}, and ${accepted ? "then" : "never"} succeeded`;
}

/** The same as a whole sentence, with the API's last answer. */
export function repeatWithReason(retry: Repeat): string {
  return `${repeatText(retry)} (${shortened(refusalText(retry.last), 200)}).`;
}
