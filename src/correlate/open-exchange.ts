import { intentOf } from "../api/intent.js";
import type { Attribution, Exchange, Intent, Request, Response } from "../model/exchange.js";
import type { Moment } from "../model/position.js";

/**
 * An exchange whose response and resource may still change. Outside `correlate` it is seen as a read-only `Exchange`.
 */
export class OpenExchange implements Exchange {
  readonly intent: Intent;
  response: Response | undefined;
  pairing: Exchange["pairing"];
  pairedBy: readonly string[] | undefined;
  isReliable: boolean;
  /** No response so far can be this request's, so its sender is still waiting. Only `Pairer` sets it. */
  isUnanswered = false;
  wasAmongOthers = false;
  equalTries = 0;
  lastAccepted: Moment | undefined;
  /** How many requests of the run had succeeded when it was sent. */
  successesBefore = 0;
  address: string | undefined;
  attribution: Attribution | undefined;
  signals: readonly string[] | undefined;

  constructor(
    readonly request: Request,
    readonly unit: string | undefined,
  ) {
    this.intent = intentOf(request);
    this.isReliable = !request.unsure;
  }

  /** Sets or removes the response, and keeps `isReliable` in step with it. */
  pair(response: Response | undefined, pairing?: Exchange["pairing"], reasons?: readonly string[]): void {
    this.response = response;
    this.pairing = pairing;
    this.pairedBy = reasons;
    if (pairing === "id" || pairing === "url") this.wasAmongOthers = false;
    this.isReliable = pairing !== "guessed" && !this.request.unsure && !response?.unsure;
  }
}
