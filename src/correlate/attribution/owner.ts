import { type AddressParts, partsOf } from "../../model/address.js";
import type { Exchange } from "../../model/exchange.js";
import type { Operation } from "../../model/operation.js";
import type { Tokens } from "./tokens.js";

/** Something that requests can belong to. */
abstract class Claim {
  /** What it is known by. */
  readonly tokens: Tokens = new Map();
  abstract readonly exchanges: Exchange[];
  wrote = false;
  rpcId: string | undefined;
}

/** An operation that has not been judged yet. */
export class OpenOperation extends Claim {
  readonly parts: AddressParts;
  readonly exchanges: Exchange[];
  /** The groups that may be its own. */
  readonly groups = new Set<RequestGroup>();
  /** Counts up with each announcement in the run; 0 if the provider made none for it. */
  announced = 0;
  /** A write named it and went to another, so its own lack of writes proves nothing. */
  named = false;
  /** The log showed its start, as opposed to a plan or a message implying it. */
  started = false;
  /** The console showed its start, and so will show its end. */
  onConsole = false;
  ended = false;

  constructor(readonly operation: Operation) {
    super();
    this.parts = partsOf(operation.address ?? "");
    this.exchanges = operation.exchanges;
  }
}

/** Requests that belong together, by an RPC's id or by what they name, but to no one resource yet. */
export class RequestGroup extends Claim {
  readonly exchanges: Exchange[] = [];
  /** The values of all of its requests. */
  readonly evidence: Tokens = new Map();
  /** The operations that it may belong to, each with how well it fits apart from values. */
  readonly candidates = new Map<OpenOperation, number>();
  resourceType: string | undefined;
  /** The best fit of the candidates that were judged with no request of their own, and so may still be its owner. */
  rivalFit = Number.NEGATIVE_INFINITY;
}

export type Owner = OpenOperation | RequestGroup;
