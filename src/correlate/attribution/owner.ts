import { partsOf } from "../../model/address.js";
import type { Exchange } from "../../model/exchange.js";
import type { Operation } from "../../model/operation.js";
import type { Moment } from "../../model/position.js";
import type { Value } from "../../model/value.js";
import type { RequestFacts } from "./request-facts.js";
import type { Tokens } from "./tokens.js";

/** An operation that has not been judged yet. */
export class OpenOperation {
  readonly type: string;
  /** Its type's first word, which names its provider. */
  readonly provider: string;
  /** Its own exchanges. When it closes, those that it shares with others are added for the rules to see. */
  exchanges: Exchange[];
  /** The values that it is known by. */
  readonly tokens: Tokens = new Map();
  /** For a refresh, the state that a plan says it had. */
  prior: Value | undefined;
  /** The last two segments of its id, where they are both names. */
  parent: { name: string; child: string } | undefined;
  /** The names and keys in its address, where there is no plan to know it by. */
  labels: readonly string[] = [];
  /** The groups that may be its own. */
  readonly groups = new Set<RequestGroup>();
  /** The owners of writes that may have been made for it too. */
  readonly writers = new Set<Owner>();
  /** The latest list of objects that it may have asked for. */
  listing: Exchange | undefined;
  rpcId: string | undefined;
  wrote = false;
  /** The line on which the provider said that it would write it; 0 if it did not. */
  announcedAt = 0;
  /** The log showed its start, as opposed to a plan, a graph or a message implying it. */
  started = false;
  /** The console showed its start, and so will show its end. */
  onConsole = false;
  /** The last line that says that it is still at work. */
  progressAt: Moment | undefined;
  ended = false;
  closed = false;

  constructor(readonly operation: Operation) {
    ({ type: this.type, provider: this.provider } = partsOf(operation.address ?? ""));
    this.exchanges = operation.exchanges;
  }
}

/** Requests that belong together, by an RPC's id or by what they name, but to no one resource yet. */
export class RequestGroup {
  readonly exchanges: Exchange[] = [];
  /** The values that its later requests are known by. */
  readonly tokens: Tokens = new Map();
  rpcId: string | undefined;
  wrote = false;
  /** Equal polls that were released, as `Operation` counts them. */
  skippedPolls = 0;

  /** Candidates stay after they are closed: they can no longer get the requests, but may still be their owner. */
  constructor(
    readonly facts: RequestFacts,
    readonly candidates: OpenOperation[] = [],
  ) {}

  /** That of its likeliest candidate. */
  get type(): string {
    return this.candidates[0]?.type ?? "";
  }
}

/** What a request is given to. */
export type Owner = OpenOperation | RequestGroup;
