import {
  type Exchange,
  isTransient,
  isWrite,
  type Request,
  type Response,
  sameRequest,
  targetOf,
} from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import type { Tokens } from "../attribution/tokens.js";
import { narrowByContent } from "./content.js";

/** A response that fits several requests, and waits for the others to be answered. */
interface Floating {
  response: Response;
  candidates: Exchange[];
}

export interface PairerHooks {
  knownOf(exchange: Exchange): Tokens | undefined;
  answered(exchange: Exchange): void;
  /** Too many requests are waiting, and this one is given up. */
  overflowed(exchange: Exchange, limit: number): void;
}

/** Whether it makes no difference which of two responses a request gets. */
function alike(one: Response, other: Response): boolean {
  return one.status === other.status && one.body.text === other.body.text;
}

/** Pairs responses with requests: by id or URL where the dialect has one, else by content, else by elimination. */
export class Pairer {
  private readonly byId = new Map<string, Exchange>();
  private readonly pending = new Set<Exchange>();
  /** Pending requests that must have been answered already, because their resource has gone on to the next. */
  private readonly overtaken = new WeakSet<Exchange>();
  private floating: Floating[] = [];

  constructor(private readonly hooks: PairerHooks) {}

  isWaiting(exchange: Exchange): boolean {
    return this.pending.has(exchange) || this.byId.get(exchange.request.call.pairId ?? "") === exchange;
  }

  request(exchange: Exchange): void {
    const { pairId } = exchange.request.call;
    if (pairId) this.byId.set(pairId, exchange);
    else this.pending.add(exchange);
    const waiting = pairId ? this.byId : this.pending;
    const limit = pairId ? LIMITS.openRequests : LIMITS.anonymousRequests;
    const oldest = waiting.size > limit ? waiting.values().next().value : undefined;
    if (!oldest) return;
    this.settle(oldest);
    if (!oldest.response) this.hooks.overflowed(oldest, limit);
  }

  /** The resource that sent `earlier` has sent `next`. Its calls do not overlap, so `earlier` has its response. */
  movedOn(earlier: Exchange, next: Request): void {
    if (!this.pending.has(earlier)) return;
    let options = this.optionsOf(earlier);
    if (!options.length) return;
    const isRetry = isWrite(next) && sameRequest(earlier.request, next);
    const expected = options.filter(({ response }) => isTransient(response) === isRetry);
    if (expected.length && isWrite(earlier.request)) options = expected;
    // A response that no read can have got is a write's, and leaves the others for the reads.
    const ofWrites = options.filter(({ candidates }) => candidates.every(({ request }) => isWrite(request)));
    if (ofWrites.length) options = ofWrites;
    const first =
      options.find(({ candidates }) => !candidates.some((other) => this.overtaken.has(other))) ?? options[0];
    if (first && options.every(({ response }) => alike(response, first.response)))
      this.resolve(first, earlier, "elimination");
    else this.overtaken.add(earlier);
  }

  response(response: Response): void {
    const { pairId, provider, action, service } = response.call;
    if (pairId) {
      const exchange = this.byId.get(pairId);
      this.byId.delete(pairId);
      if (exchange) this.pair(exchange, response, "id");
      return;
    }
    const pending: Exchange[] = [];
    for (const exchange of this.pending) {
      const { call } = exchange.request;
      if (this.overtaken.has(exchange) || (call.provider && provider && call.provider !== provider)) continue;
      if (action && call.action && (call.action !== action || (call.service ?? service) !== service)) continue;
      if (response.target === undefined || response.target === targetOf(exchange.request)) pending.push(exchange);
    }
    const candidates = pending.length > 1 ? narrowByContent(response, pending, this.hooks.knownOf) : pending;
    const first = candidates[0];
    if (!first) return;
    const floating = { response, candidates };
    const same = candidates.every(({ request }) => sameRequest(request, first.request));
    if (same) this.resolve(floating, first, response.target ? "url" : "content");
    else if (this.floating.push(floating) > LIMITS.anonymousRequests)
      this.settle(this.floating[0]?.candidates[0] ?? first);
  }

  /** Stops waiting for a request's response. If several may be its own, `prefers` or else their order decides. */
  settle(exchange: Exchange, prefers: (response: Response) => boolean = () => true): void {
    const { pairId = "" } = exchange.request.call;
    if (this.byId.get(pairId) === exchange) this.byId.delete(pairId);
    if (!this.pending.has(exchange)) return;
    const options = this.optionsOf(exchange);
    const preferred = options.filter(({ response }) => prefers(response));
    const [first] = preferred.length ? preferred : options;
    if (!first) {
      this.pending.delete(exchange);
      return;
    }
    const rivals = preferred.length ? preferred : options;
    const certain =
      rivals.every(({ response }) => alike(response, first.response)) &&
      (options.length > 1 || this.overtaken.has(exchange));
    // One guess makes every pairing that follows from it by elimination a guess too.
    this.resolve(first, exchange, certain ? "elimination" : "guessed");
  }

  private optionsOf(exchange: Exchange): Floating[] {
    return this.floating.filter(({ candidates }) => candidates.includes(exchange));
  }

  private resolve(floating: Floating, exchange: Exchange, pairing: Exchange["pairing"]): void {
    this.pending.delete(exchange);
    this.pair(exchange, floating.response, pairing);
    if (!this.floating.length) return;
    for (const other of this.floating)
      other.candidates = other.candidates.filter((candidate) => candidate !== exchange);
    this.floating = this.floating.filter((other) => other !== floating && other.candidates.length);
    const forced = this.floating.find(({ candidates }) => candidates.length === 1);
    if (forced?.candidates[0])
      this.resolve(forced, forced.candidates[0], pairing === "guessed" ? pairing : "elimination");
  }

  private pair(exchange: Exchange, response: Response, pairing: Exchange["pairing"]): void {
    exchange.response = response;
    exchange.pairing = pairing;
    this.hooks.answered(exchange);
  }
}
