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

/** A retry may differ in its body, by a token or a version. */
export function sameCall(one: Request, other: Request): boolean {
  return one.method === other.method && one.path === other.path && one.call.action === other.call.action;
}

/** A read that finds nothing is a check, or a poll for something to appear. */
export function isRefused(exchange: Exchange): boolean {
  return hasFailed(exchange) && !(exchange.response?.status === 404 && exchange.intent === "read");
}
