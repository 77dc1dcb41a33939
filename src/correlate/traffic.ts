import { failureInResponse, hasFailedState } from "../api/failure.js";
import { isRefused } from "../api/retries.js";
import { limitNote } from "../model/coverage.js";
import type { Exchange } from "../model/exchange.js";
import { hasFailed, type Request, type Response, sameRequest } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Moment } from "../model/position.js";
import { Attributor } from "./attribution/attributor.js";
import type { Owner, RequestGroup } from "./attribution/request-group.js";
import type { Observer } from "./correlator.js";
import { HeldBodies } from "./held-bodies.js";
import { OpenExchange } from "./open-exchange.js";
import { OpenOperation } from "./open-operation.js";
import { Pairer } from "./pairing/pairer.js";

const CREDENTIAL_HEADER = /^authorization$|token$|api[-_]?key$/i;

/** Whether two exchanges are equal polls. The first poll that reports a failed state differs from the one before it. */
function samePoll(earlier: OpenExchange, later: OpenExchange): boolean {
  const [one, other] = [earlier.response, later.response];
  if (!one || !other || one.status !== other.status || isRefused(later)) return false;
  if (!sameRequest(earlier.request, later.request) || later.intent !== "read") return false;
  return hasFailedState(one) === hasFailedState(other);
}

export interface TrafficHooks {
  refused(exchange: OpenExchange): void;
  /** Takes requests that belong together and will get no resource, before they are released. */
  abandoned(group: RequestGroup): void;
  /** Lines are missing here. */
  gap(at: Moment): void;
}

/**
 * A run's HTTP traffic. It pairs requests with responses, attributes them, and releases each exchange once it is final.
 */
export class Traffic {
  readonly attributor = new Attributor((group, suspects) => {
    for (const open of suspects) open.markGap("write-unattributed");
    for (const exchange of group.exchanges) this.pairer.settle(exchange);
    this.hooks.abandoned(group);
    this.release(group.exchanges);
  });

  /** The line of the latest request that has been answered. */
  lastAnswered = 0;
  lastSent: OpenExchange | undefined;
  /** How many requests have succeeded. */
  successes = 0;
  /** By provider, the last response that accepted a request with credentials. */
  private readonly accepted = new Map<string, Moment>();
  private readonly held = new HeldBodies((note) => this.observer.note(note));
  private readonly pairer = new Pairer({
    isLatest: (exchange) => this.attributor.isLatest(exchange),
    answered: (exchange) => {
      this.attributor.answered(exchange);
      this.lastAnswered = Math.max(this.lastAnswered, exchange.request.at.line);
      this.held.hold(exchange.response);
      this.noteAcceptance(exchange);
      if (hasFailed(exchange)) this.hooks.refused(exchange);
    },
    orphaned: ({ at, unsure }) => unsure || this.hooks.gap(at),
    overflowed: ({ request }, limit) => this.observer.note(limitNote("the response to a request", limit, request.at)),
  });

  constructor(
    private readonly observer: Pick<Observer, "exchange" | "note">,
    private readonly unit: string | undefined,
    private readonly hooks: TrafficHooks,
  ) {}

  request(request: Request): Owner {
    const exchange = new OpenExchange(request, this.unit);
    exchange.successesBefore = this.successes;
    this.lastSent = exchange;
    this.held.hold(request);
    const owner = this.attributor.claim(exchange);
    const earlier = owner.exchanges.at(-2);
    if (earlier) this.pairer.movedOn(earlier, request);
    this.pairer.request(exchange);
    this.trim(owner);
    return owner;
  }

  response(response: Response): void {
    this.pairer.response(response);
  }

  awaitsResponse(open: OpenOperation): boolean {
    const last = open.exchanges.at(-1);
    return last !== undefined && this.pairer.isWaiting(last);
  }

  /** Whether an unpaired response fits this request. */
  mayBeAnswered(exchange: Exchange | undefined): boolean {
    return exchange instanceof OpenExchange && this.pairer.mayBeAnswered(exchange);
  }

  /**
   * Makes the last decisions about an operation's requests and responses. `isOwn` may recognise unattributed requests.
   */
  seal(open: OpenOperation, isOwn: (exchanges: readonly Exchange[]) => boolean): void {
    const { attributor } = this;
    attributor.settle(open);
    const isExcerpt = !open.started && !open.wrote && open.state.kind === "apply";
    if (isExcerpt && attributor.adopt(open, isOwn)) open.markGap("requests-inferred");
    const { shared, mayLackWrite } = attributor.withdraw(open);
    if (mayLackWrite) open.markGap("write-unattributed");
    open.seal(shared);
    attributor.release(open);
    this.settlePairings(open);
  }

  /**
   * Pairs the operation's remaining requests. If it failed, its last request prefers the response that its error
   * quotes.
   */
  private settlePairings({ allExchanges: exchanges, state: { errors } }: OpenOperation): void {
    if (!exchanges.some((exchange) => this.pairer.isWaiting(exchange))) return;
    const errorText = errors.map(({ summary, detail }) => `${summary} ${detail}`).join("\n");
    const isQuoted = (response: Response): boolean =>
      (response.status ?? 0) >= 400 &&
      (errorText.includes(failureInResponse(response).messages[0] ?? "\0") ||
        errorText.includes(` ${response.status}`));
    for (const exchange of exchanges) {
      const failedIt = errorText !== "" && exchange === exchanges.at(-1);
      this.pairer.settle(exchange, failedIt ? isQuoted : (response) => (response.status ?? 0) < 400);
    }
  }

  release(exchanges: readonly OpenExchange[]): void {
    for (const exchange of exchanges) {
      this.pairer.settle(exchange);
      this.attributor.released(exchange);
      this.held.release(exchange.request);
      this.held.release(exchange.response);
      this.observer.exchange(exchange);
    }
  }

  private noteAcceptance(exchange: OpenExchange): void {
    const { request, response } = exchange;
    if (!response) return;
    if (hasFailed(exchange)) exchange.lastAccepted = this.accepted.get(request.call.provider);
    else {
      this.successes++;
      if (request.headers.some(([name]) => CREDENTIAL_HEADER.test(name)))
        this.accepted.set(request.call.provider, response.at);
    }
  }

  /** Keeps only the first and last of a series of equal polls, so that memory does not grow while a resource waits. */
  private trim(owner: Owner): void {
    const { exchanges } = owner;
    const [first, middle, last] = [exchanges.at(-4), exchanges.at(-3), exchanges.at(-2)];
    if (first && middle && last && samePoll(first, middle) && samePoll(middle, last)) {
      this.release(owner.removeExchanges(-3, 1));
      owner.countSkipped(1);
      first.equalTries++;
    }
    if (exchanges.length <= LIMITS.operationExchanges) return;
    const dropped = owner.removeExchanges(0, LIMITS.operationExchanges / 2);
    this.release(dropped);
    if (!(owner instanceof OpenOperation) || !dropped[0]) return;
    owner.markGap("write-unattributed");
    owner.countSkipped(dropped.length);
    this.observer.note(
      limitNote("the earliest requests of a resource", LIMITS.operationExchanges, dropped[0].request.at),
    );
  }
}
