import { limitNote } from "../model/coverage.js";
import { type Exchange, hasFailed, isWrite, type Request, type Response, sameRequest } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import { apiMessageOf } from "./api-message.js";
import { Attributor } from "./attribution/attributor.js";
import { OpenOperation, type Owner } from "./attribution/owner.js";
import { HeldBodies } from "./held-bodies.js";
import type { Observer } from "./observer.js";
import { Pairer } from "./pairing/pairer.js";

function sameRead({ request: one }: Exchange, { request: other }: Exchange): boolean {
  return !isWrite(one) && sameRequest(one, other);
}

/** A run's HTTP: pairs its requests with responses, gives them to resources, and releases them when they are final. */
export class Traffic {
  readonly attributor = new Attributor((exchanges) => this.release(exchanges));

  private readonly held = new HeldBodies((note) => this.observer.note(note));
  private readonly pairer = new Pairer({
    knownOf: (exchange) => this.attributor.knownOf(exchange),
    answered: (exchange) => {
      this.attributor.answered(exchange);
      this.held.hold(exchange.response);
    },
    overflowed: ({ request }, limit) => this.observer.note(limitNote("the response to a request", limit, request.at)),
  });

  constructor(
    private readonly observer: Observer,
    private readonly unit: string | undefined,
  ) {}

  request(request: Request): Owner {
    const exchange: Exchange = {
      request,
      response: undefined,
      pairing: undefined,
      address: undefined,
      attribution: undefined,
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

  /** Decides what is still open about an operation's requests. `isOwn` may recognise some that were given to nobody. */
  close(open: OpenOperation, isOwn: (exchanges: Exchange[]) => boolean): void {
    this.attributor.settle(open, (group) => isOwn(group.exchanges));
    this.attributor.close(open);
    if (open.operation.ambiguous) open.operation.incomplete = true;
    this.settlePairings(open.operation);
  }

  /** A failed resource's error quotes the response that failed it. */
  private settlePairings({ exchanges, errors }: Operation): void {
    if (!exchanges.some((exchange) => this.pairer.isWaiting(exchange))) return;
    const said = errors.map(({ summary, detail }) => `${summary} ${detail}`).join("\n");
    const isQuoted = (response: Response): boolean =>
      (response.status ?? 0) >= 400 &&
      (said.includes(apiMessageOf(response) ?? "\0") || said.includes(` ${response.status}`));
    for (const exchange of exchanges) {
      const failedIt = said !== "" && exchange === exchanges.at(-1);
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

  /** Of a run of identical polls only the last says anything, so memory does not grow while a resource waits. */
  private trim(owner: Owner): void {
    const { exchanges } = owner;
    const older = exchanges.at(-3);
    const newer = exchanges.at(-2);
    if (older?.response && newer?.response && !hasFailed(older) && !hasFailed(newer) && sameRead(older, newer)) {
      this.release(exchanges.splice(-3, 1));
    }
    if (exchanges.length <= LIMITS.operationExchanges) return;
    const dropped = exchanges.splice(0, LIMITS.operationExchanges / 2);
    this.release(dropped);
    if (!(owner instanceof OpenOperation) || !dropped[0]) return;
    owner.operation.ambiguous = true;
    this.observer.note(
      limitNote("the earliest requests of a resource", LIMITS.operationExchanges, dropped[0].request.at),
    );
  }
}
