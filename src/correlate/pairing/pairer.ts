import { isWrite } from "../../api/intent.js";
import { isTransient } from "../../api/retries.js";
import { type Request, type Response, sameRequest } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import type { OpenExchange } from "../open-exchange.js";
import { bestGuess } from "./guess.js";
import { isContradicted, isPlausible, narrow } from "./narrow.js";
import { requestSubjectOf } from "./request-subject.js";
import { ResponseFacts } from "./response-facts.js";
import { ResponseShapes } from "./response-shapes.js";

const BY_ID = ["the request and the response have the same id"];
const ALONE = ["no other request was waiting"];
const ELIMINATED = ["no other response can belong to this request"];

/** A response that fits several requests. It waits until the others are answered. */
interface UnpairedResponse {
  response: Response;
  facts: ResponseFacts;
  candidates: OpenExchange[];
}

export interface PairerHooks {
  /** Whether the request's sender has sent nothing since, and so may still be waiting for the response. */
  isLatest(exchange: OpenExchange): boolean;
  answered(exchange: OpenExchange): void;
  /** No waiting request fits this response. */
  orphaned(response: Response): void;
  /** Too many requests are waiting, and this one is given up. */
  overflowed(exchange: OpenExchange, limit: number): void;
}

function areOneKind(exchanges: readonly OpenExchange[]): boolean {
  return new Set(exchanges.map(({ request }) => requestSubjectOf(request).kind)).size === 1;
}

/** Whether it makes no difference which of two responses a request gets. */
function areEquivalent(one: Response, other: Response): boolean {
  return one.status === other.status && one.body.text === other.body.text;
}

/**
 * Decides which request each response answers: by id or URL if the dialect logs one, else by content, else by
 * elimination.
 */
export class Pairer {
  private readonly byId = new Map<string, OpenExchange>();
  private readonly pending = new Set<OpenExchange>();
  /** Pending requests that must have been answered already, because their resource has sent another request. */
  private readonly overtaken = new WeakSet<OpenExchange>();
  /** For each pending request, the requests that won a response from it on plain values alone. */
  private readonly lostTo = new WeakMap<OpenExchange, OpenExchange[]>();
  private readonly shapes = new ResponseShapes();
  private unpaired: UnpairedResponse[] = [];

  constructor(private readonly hooks: PairerHooks) {}

  isWaiting(exchange: OpenExchange): boolean {
    return this.pending.has(exchange) || this.byId.get(exchange.request.call.pairId ?? "") === exchange;
  }

  request(exchange: OpenExchange): void {
    const { pairId } = exchange.request.call;
    if (pairId) this.byId.set(pairId, exchange);
    else this.pending.add(exchange);
    exchange.isUnanswered = !pairId;
    if (!pairId && this.pending.size > 1) for (const other of this.pending) other.wasAmongOthers = true;
    const waiting = pairId ? this.byId : this.pending;
    const limit = pairId ? LIMITS.openRequests : LIMITS.anonymousRequests;
    const oldest = waiting.size > limit ? waiting.values().next().value : undefined;
    if (!oldest) return;
    this.settle(oldest);
    if (!oldest.response) this.hooks.overflowed(oldest, limit);
  }

  /**
   * The resource that sent `earlier` has sent `next`. A resource's calls do not overlap, so `earlier` has been
   * answered.
   */
  movedOn(earlier: OpenExchange, next: Request): void {
    if (!this.pending.has(earlier)) return;
    let options = this.optionsOf(earlier);
    if (!options.length) {
      this.reclaim(earlier);
      return;
    }
    const isRetry = isWrite(next) && sameRequest(earlier.request, next);
    const expected = options.filter(({ response }) => isTransient(response) === isRetry);
    if (expected.length && earlier.intent === "write") options = expected;
    // Prefer a response that fits only writes, which leaves the others for the reads.
    const ofWrites = options.filter(({ candidates }) => candidates.every(({ intent }) => intent === "write"));
    if (ofWrites.length) options = ofWrites;
    const first =
      options.find(({ candidates }) => !candidates.some((other) => this.overtaken.has(other))) ?? options[0];
    // The resource may have been mistaken for one that reads the same object, so the response must bear the choice out.
    const isBorneOut = first && (areOneKind(first.candidates) || first.facts.names.length > 0 || options.length > 1);
    if (first && options.every(({ response }) => areEquivalent(response, first.response)))
      this.resolve(first, earlier, isBorneOut ? "elimination" : "guessed");
    else this.overtaken.add(earlier);
  }

  response(response: Response): void {
    const { pairId } = response.call;
    const identified = pairId && this.byId.get(pairId);
    if (identified) {
      this.byId.delete(pairId);
      this.pair(identified, response, "id", BY_ID);
      return;
    }
    const facts = new ResponseFacts(response);
    const waiting = [...this.pending].filter((exchange) => !this.overtaken.has(exchange));
    let found = narrow(facts, waiting, this.shapes);
    // Some formats give an id on one side only.
    if (!found.candidates.length && !pairId && this.byId.size <= LIMITS.anonymousRequests)
      found = narrow(facts, [...this.byId.values()], this.shapes);
    const { candidates, reasons, isStated, outscored } = found;
    for (const exchange of [...candidates, ...outscored]) exchange.isUnanswered = false;
    const [first] = candidates;
    const unpaired = { response, facts, candidates };
    // Requests of one kind show what such a response looks like, whichever of them it answers.
    if (first && areOneKind(candidates) && response.target === undefined && isPlausible(first, facts, this.shapes))
      this.shapes.add(first.request, facts);
    if (!first) this.hooks.orphaned(response);
    else if (candidates.every(({ request }) => sameRequest(request, first.request))) {
      for (const other of outscored)
        if (!candidates.includes(other)) this.lostTo.set(other, [...(this.lostTo.get(other) ?? []), first]);
      const isDoubtful =
        first.wasAmongOthers && first.intent === "write" && !isStated && !isPlausible(first, facts, this.shapes);
      const pairing = response.target !== undefined ? "url" : isDoubtful ? "guessed" : "content";
      this.resolve(unpaired, first, pairing, reasons.length ? reasons : ALONE);
    } else if (this.unpaired.push(unpaired) > LIMITS.anonymousRequests)
      this.settle(this.unpaired[0]?.candidates[0] ?? first);
  }

  /** Whether an unpaired response fits this request. */
  mayBeAnswered(exchange: OpenExchange): boolean {
    return this.optionsOf(exchange).length > 0;
  }

  /**
   * Stops waiting for a request's response. If several unpaired responses fit, `prefers` chooses, and then their order.
   */
  settle(exchange: OpenExchange, prefers: (response: Response) => boolean = () => true): void {
    if (!this.isWaiting(exchange)) return;
    const options = this.optionsOf(exchange);
    const preferred = options.filter(({ response }) => prefers(response));
    const competing = preferred.length ? preferred : options;
    const first = bestGuess(exchange, competing, this.unpaired);
    if (!first) {
      this.forget(exchange);
      return;
    }
    const certain =
      competing.every(({ response }) => areEquivalent(response, first.response)) &&
      (options.length > 1 || (this.overtaken.has(exchange) && areOneKind(first.candidates)));
    // One guess makes every pairing that follows from it by elimination a guess too.
    this.resolve(first, exchange, certain ? "elimination" : "guessed");
  }

  /**
   * The request must have been answered, but no response is left. Takes back one that another request won on plain
   * values.
   */
  private reclaim(exchange: OpenExchange): void {
    const takers = this.lostTo.get(exchange) ?? [];
    const [taker] = takers;
    if (!taker?.response) return;
    this.pending.delete(exchange);
    if (takers.length > 1 || !this.hooks.isLatest(taker)) {
      for (const doubtful of takers) doubtful.pair(doubtful.response, "guessed");
      return;
    }
    this.pair(exchange, taker.response, "elimination", ELIMINATED);
    taker.pair(undefined);
    this.pending.add(taker);
  }

  private forget(exchange: OpenExchange): void {
    if (!this.pending.delete(exchange)) this.byId.delete(exchange.request.call.pairId ?? "");
  }

  private optionsOf(exchange: OpenExchange): UnpairedResponse[] {
    const options = this.unpaired.filter(({ candidates }) => candidates.includes(exchange));
    // Shapes that were learned after a response came may rule it out now.
    const likely = options.filter(({ facts }) => !isContradicted(exchange, facts, this.shapes));
    return likely.length ? likely : options;
  }

  private resolve(
    unpaired: UnpairedResponse,
    exchange: OpenExchange,
    how: OpenExchange["pairing"],
    reasons = ELIMINATED,
  ): void {
    this.forget(exchange);
    // What is left over is only as certain as the pairings before it, and one that does not fit shows that one was wrong.
    const isDoubtful = how === "elimination" && !isPlausible(exchange, unpaired.facts, this.shapes);
    const pairing = isDoubtful ? "guessed" : how;
    if (pairing === "elimination") this.shapes.add(exchange.request, unpaired.facts);
    this.pair(exchange, unpaired.response, pairing, pairing === "guessed" ? undefined : reasons);
    if (!this.unpaired.length) return;
    for (const other of this.unpaired)
      other.candidates = other.candidates.filter((candidate) => candidate !== exchange);
    this.unpaired = this.unpaired.filter((other) => other !== unpaired && other.candidates.length);
    const forced = this.unpaired.find(({ candidates }) => candidates.length === 1);
    if (forced?.candidates[0])
      this.resolve(forced, forced.candidates[0], pairing === "guessed" ? pairing : "elimination");
  }

  private pair(exchange: OpenExchange, response: Response, pairing: OpenExchange["pairing"], signals?: string[]): void {
    exchange.pair(response, pairing, signals);
    this.hooks.answered(exchange);
  }
}
