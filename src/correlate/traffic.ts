import { apiMessageOf } from "../api/api-message.js";
import { failureIn } from "../api/failed-poll.js";
import { isRead } from "../api/intent.js";
import { isRefused } from "../api/retries.js";
import { limitNote } from "../model/coverage.js";
import { type Exchange, hasFailed, type Request, type Response, sameRequest } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { Attributor } from "./attribution/attributor.js";
import { OpenOperation, type Owner, type RequestGroup } from "./attribution/owner.js";
import { HeldBodies } from "./held-bodies.js";
import type { Observer } from "./observer.js";
import { Pairer } from "./pairing/pairer.js";

/** The poll that first says that its object has failed is not like the one before it. */
function samePoll(earlier: Exchange, later: Exchange): boolean {
  const [one, other] = [earlier.response, later.response];
  if (!one || !other || one.status !== other.status || isRefused(later)) return false;
  if (!sameRequest(earlier.request, later.request) || !isRead(later.request)) return false;
  return !failureIn(one) === !failureIn(other);
}

export interface TrafficHooks {
  refused(exchange: Exchange): void;
  /** Takes requests that belong together and will get no resource, before they are released. */
  abandoned(group: RequestGroup): void;
  /** Lines are missing here. */
  gap(at: Moment): void;
}

/** A run's HTTP: pairs its requests with responses, gives them to resources, and releases them when they are final. */
export class Traffic {
  readonly attributor = new Attributor((group) => {
    for (const exchange of group.exchanges) this.pairer.settle(exchange);
    this.hooks.abandoned(group);
    this.release(group.exchanges);
  });

  /** The line of the latest request that has been answered. */
  lastAnswered = 0;
  private readonly held = new HeldBodies((note) => this.observer.note(note));
  private readonly pairer = new Pairer({
    isLatest: (exchange) => this.attributor.isLatest(exchange),
    answered: (exchange) => {
      this.attributor.answered(exchange);
      this.lastAnswered = Math.max(this.lastAnswered, exchange.request.at.line);
      this.held.hold(exchange.response);
      if (hasFailed(exchange)) this.hooks.refused(exchange);
    },
    orphaned: ({ at, unsure }) => unsure || this.hooks.gap(at),
    overflowed: ({ request }, limit) => this.observer.note(limitNote("the response to a request", limit, request.at)),
  });

  constructor(
    private readonly observer: Observer,
    private readonly unit: string | undefined,
    private readonly hooks: TrafficHooks,
  ) {}

  request(request: Request): Owner {
    const exchange: Exchange = {
      request,
      response: undefined,
      pairing: undefined,
      pairedBy: undefined,
      address: undefined,
      attribution: undefined,
      signals: undefined,
      unit: this.unit,
    };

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

  /** Whether a response that may be this request's has come, though it is not known to be. */
  mayBeAnswered(exchange: Exchange | undefined): boolean {
    return exchange !== undefined && this.pairer.mayBeAnswered(exchange);
  }

  /** Decides what is still open about an operation's requests. `isOwn` may recognise some that were given to nobody. */
  close(open: OpenOperation, isOwn: (exchanges: Exchange[]) => boolean): void {
    this.attributor.settle(open);
    if (!open.started && !open.wrote && open.operation.kind === "apply") this.attributor.adopt(open, isOwn);
    this.attributor.close(open);
    if (open.operation.ambiguous) open.operation.incomplete = true;
    this.settlePairings(open.operation);
  }

  /** A failed resource's error quotes the response that failed it. */
  private settlePairings({ exchanges, errors }: Operation): void {
    if (!exchanges.some((exchange) => this.pairer.isWaiting(exchange))) return;
    const errorText = errors.map(({ summary, detail }) => `${summary} ${detail}`).join("\n");
    const isQuoted = (response: Response): boolean =>
      (response.status ?? 0) >= 400 &&
      (errorText.includes(apiMessageOf(response) ?? "\0") || errorText.includes(` ${response.status}`));
    for (const exchange of exchanges) {
      const failedIt = errorText !== "" && exchange === exchanges.at(-1);
      this.pairer.settle(exchange, failedIt ? isQuoted : (response) => (response.status ?? 0) < 400);
    }
  }

  release(exchanges: Exchange[]): void {
    for (const exchange of exchanges) {
      this.pairer.settle(exchange);
      this.attributor.released(exchange);
      this.held.release(exchange.request);
      this.held.release(exchange.response);
      this.observer.exchange(exchange);
    }
  }

  /** Of a run of equal polls only the ends say anything, so memory does not grow while a resource waits. */
  private trim(owner: Owner): void {
    const { exchanges } = owner;
    const [first, middle, last] = [exchanges.at(-4), exchanges.at(-3), exchanges.at(-2)];
    if (first && middle && last && samePoll(first, middle) && samePoll(middle, last)) {
      this.release(exchanges.splice(-3, 1));
      (owner instanceof OpenOperation ? owner.operation : owner).skippedPolls++;
    }
    if (exchanges.length <= LIMITS.operationExchanges) return;
    const dropped = exchanges.splice(0, LIMITS.operationExchanges / 2);
    this.release(dropped);
    if (!(owner instanceof OpenOperation) || !dropped[0]) return;
    owner.operation.ambiguous = true;
    owner.operation.skippedPolls += dropped.length;
    this.observer.note(
      limitNote("the earliest requests of a resource", LIMITS.operationExchanges, dropped[0].request.at),
    );
  }
}
