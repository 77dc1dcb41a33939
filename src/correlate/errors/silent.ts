// Failures that end a command without an error in its log file, because the console alone gets the error's text.

import { failureInResponse } from "../../api/failure.js";
import type { Diagnostic, Remark } from "../../model/diagnostic.js";
import type { Exchange } from "../../model/exchange.js";
import type { InFlight } from "../../model/operation.js";

/** The codes with which a store says that the state's container is missing. A missing state is normal. */
const NO_CONTAINER = /Bucket|Container|ResourceGroup|ResourceNotFound/;
/** A backend goes on without these, if it is denied them: the list of workspaces, and the look-ups of its account. */
const OPTIONAL_CALL = /^(?:List\w+|GetUser)$/;

/** Whether a backend gives up on this answer. It retries a 5xx, and waits out the 409 or 412 of a lock. */
function isFinal({ request, response, isReliable }: Exchange): boolean {
  if (!response || !isReliable || request.path.startsWith("/latest/") || request.path.startsWith("/metadata/"))
    return false;
  const { status, code = "" } = failureInResponse(response);
  if (status === 404) return NO_CONTAINER.test(code);
  if (code === "AccessDenied" && OPTIONAL_CALL.test(request.call.action ?? "")) return false;
  return status === 401 || status === 403;
}

/** The error of a run whose last request was the backend's, and was refused for good. `isStarting`: no provider has started, so any request is the backend's. */
export function backendError(last: Exchange | undefined, isStarting: boolean): Diagnostic | undefined {
  if (
    !last?.response ||
    !(last.request.call.byBackend || (isStarting && !last.request.call.provider)) ||
    !isFinal(last)
  )
    return undefined;
  return {
    summary: "The backend could not access the state",
    detail: "",
    exchange: last,
    source: "backend",
    at: last.response.at,
  };
}

/** The error of a command that has ended on a request of its backend, which was sent again and never answered. */
export function unansweredBackendError(
  last: Exchange | undefined,
  inFlight: readonly InFlight[],
): Diagnostic | undefined {
  const wait = inFlight.find(({ wait }) => wait.exchange === last)?.wait;
  if (!last?.request.call.byBackend || wait?.on !== "response" || wait.tries < 2) return undefined;
  const { method, origin = "", path, at } = last.request;
  const detail = `${method} ${origin}${path} was sent ${wait.tries} times.`;
  return { summary: "The command ended while its backend was waiting for a response", detail, source: "log", at };
}

/** The error of a run in which a call of core did not reach its provider. */
export function unreachedProviderError(call: Remark | undefined): Diagnostic | undefined {
  return call && { summary: "A call to the provider's process failed", detail: call.text, source: "log", at: call.at };
}
