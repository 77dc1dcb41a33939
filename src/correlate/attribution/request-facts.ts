import { isWrite } from "../../api/intent.js";
import type { Exchange, Request } from "../../model/exchange.js";
import { affinityFor } from "./affinity.js";
import { addToken, type Tokens, tokensOf, wordRunsIn } from "./tokens.js";

/** A request's first values name its object, so those of a long run of later ones add nothing. */
const MOST_VALUES = 2_000;

/** What one request, or a group of them, shows of whose it is. Nothing is worked out until a signal asks. */
export class RequestFacts {
  /** The first write, or else the first request. */
  request: Request;
  writes: boolean;
  affinityOf: (type: string) => number;
  /** Too many resources may have sent it for all to be weighed, so only a name can decide. */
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
    if (this.values.size < MOST_VALUES && this.unread.length < 20) this.unread.push(request);
    if (this.writes || !isWrite(request)) return;
    this.request = request;
    this.writes = true;
    this.affinityOf = affinityFor(request);
  }

  /** Takes a name that a response gave the object. */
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

  /** The words of its values, alone and in short runs. */
  get wordRuns(): Tokens {
    const { tokens } = this;
    this.knownWordRuns ??= wordRunsIn(tokens);
    return this.knownWordRuns;
  }
}
