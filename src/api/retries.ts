import type { Exchange, Request, Response } from "../model/exchange.js";
import { hasFailed } from "../model/exchange.js";
export function isThrottled({ status, body }: Response): boolean {
  if (status === 429) return true;
  return (status ?? 0) >= 400 && /throttl|RequestLimitExceeded|rate ?limit|TooManyRequests|SlowDown/i.test(body.text);
}

/** Whether a client would normally try again. */
export function isTransient(response: Response): boolean {
  return (response.status ?? 0) >= 500 || isThrottled(response);
}

/** Whether two requests have the same target. Bodies are ignored, because a retry may carry a new token or version. */
export function sameCall(one: Request, other: Request): boolean {
  return one.method === other.method && one.path === other.path && one.call.action === other.call.action;
}

/**
 * Whether the API refused a request. A 404 to a read does not count: it is an existence check, or a poll for a new
 * object.
 */
export function isRefused(exchange: Exchange): boolean {
  return hasFailed(exchange) && !(exchange.response?.status === 404 && exchange.intent === "read");
}
