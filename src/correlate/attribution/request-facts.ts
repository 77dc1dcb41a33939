import { isWrite } from "../../api/intent.js";
import type { Exchange, Request } from "../../model/exchange.js";
import { affinityFor } from "./affinity.js";
import { addToken, type Tokens, tokensOf, wordRunsIn } from "./tokens.js";

/** The first values of a group identify its object, so no more than this many are collected. */
const MAX_VALUES = 2_000;

/**
 * What a request, or a group of requests, shows about its owner. Values are extracted only when a signal needs them.
 */
export class RequestFacts {
  /** The group's first write or, if it has none, its first request. */
  request: Request;
  writes: boolean;
  affinityOf: (type: string) => number;
  /** There are too many candidates to rank them all, so only a name can decide. */
  hasTooManyCandidates = false;
  private readonly values: Tokens = new Map();
  private unread: Request[];
  private knownWordRuns: Tokens | undefined;

  /** `exchanges` are the group's, once there is one. */
  constructor(
    request: Request,
    public exchanges: readonly Exchange[] = [],
  ) {
    this.request = request;
    this.writes = isWrite(request);
    this.affinityOf = affinityFor(request);
    this.unread = [request];
  }

  add(request: Request): void {
    if (this.values.size < MAX_VALUES && this.unread.length < 20) this.unread.push(request);
    if (this.writes || !isWrite(request)) return;
    this.request = request;
    this.writes = true;
    this.affinityOf = affinityFor(request);
  }

  /** Adds a name or id that a response gave the object. */
  addName(name: string): void {
    addToken(this.values, name, 2);
    this.knownWordRuns = undefined;
  }

  get tokens(): Tokens {
    if (this.unread.length) {
      for (const request of this.unread) tokensOf(request, this.values);
      this.unread = [];
      this.knownWordRuns = undefined;
    }
    return this.values;
  }

  /** The words in the values, singly and in short runs, for matching with labels. */
  get wordRuns(): Tokens {
    const { tokens } = this;
    this.knownWordRuns ??= wordRunsIn(tokens);
    return this.knownWordRuns;
  }
}
