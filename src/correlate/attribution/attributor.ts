import { type Attribution, type Exchange, isWrite, type Request } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { isRemoval } from "../conventions/removal.js";
import { type Claimant, OpenOperation, Thread } from "./claimant.js";
import { lateEvidence } from "./late.js";
import { lead, MARGIN, overlap, rank } from "./ranking.js";
import { Roster } from "./roster.js";
import { addToken, identityOf, segmentsOf, type Tokens, tokensOf, Weight } from "./tokens.js";

const MOST_CANDIDATES = 128;
const MOST_EVIDENCE = 2_000;

/** One RPC is one operation, and an operation that has written has found its object. */
function isTaken(open: OpenOperation, thread: Thread): boolean {
  return thread.rpcId ? open.rpcId !== undefined : open.wrote && thread.wrote;
}

function byLine({ request: { at: one } }: Exchange, { request: { at: other } }: Exchange): number {
  return one.file === other.file ? one.line - other.line : 0;
}

/** Decides which resource each request belongs to. A request that fits two equally waits in a thread, and may stay nobody's. */
export class Attributor {
  readonly roster = new Roster();
  private readonly claimants = new Map<Exchange, Claimant>();
  private readonly byRpc = new Map<string, Claimant>();
  private readonly threads = new Set<Thread>();
  private sawWrite = false;

  /** `release` takes the exchanges of a thread that will get no resource. */
  constructor(private readonly release: (exchanges: Exchange[]) => void) {}

  /** The values that the request's resource is known by. */
  knownOf(exchange: Exchange): Tokens | undefined {
    return this.claimants.get(exchange)?.tokens;
  }

  released(exchange: Exchange): void {
    this.claimants.delete(exchange);
  }

  /** Gives a request to an operation, or else to a thread. */
  claim(exchange: Exchange): Claimant {
    const { request } = exchange;
    const { rpcId } = request.call;
    let tokens: Tokens | undefined;
    let claimant = rpcId ? (this.byRpc.get(rpcId) ?? this.threadOfRpc(request, rpcId)) : undefined;
    let by = claimant?.exchanges[0]?.attribution;
    this.sawWrite ||= isWrite(request);
    // Until something is open or has been written, a read is nobody's and leads nowhere.
    if (!claimant && !this.sawWrite && this.roster.isEmpty) {
      const thread = this.newThread(new Map());
      this.give(exchange, thread, undefined);
      return thread;
    }
    if (!claimant) {
      tokens = tokensOf(request);
      const ranking = rank(request, tokens, this.roster.poolFor(tokens));
      if ("tied" in ranking) claimant = this.newThread(ranking.tied);
      else ({ winner: claimant, by } = ranking);
    }
    const isFirstWrite = !claimant.wrote;
    this.give(exchange, claimant, by);
    if (claimant instanceof OpenOperation) return claimant;
    const { evidence, candidates, rivalFit } = claimant;
    const isContested = candidates.size > 1 || Number.isFinite(rivalFit);
    if (isContested && evidence.size < MOST_EVIDENCE)
      (tokens ?? tokensOf(request)).forEach((weight, token) => void addToken(evidence, token, weight));
    const owner = this.decide(claimant, MARGIN);
    if (!owner) this.learn(claimant, request, isFirstWrite);
    return owner ?? claimant;
  }

  /** Learns the ids that a response gives the object. */
  answered(exchange: Exchange): void {
    const claimant = this.claimants.get(exchange);
    const { request, response, pairing } = exchange;
    if (!claimant || !response || pairing === "guessed" || !isWrite(request)) return;
    if (claimant.rpcId && claimant instanceof OpenOperation) return;
    for (const token of identityOf(request, response))
      this.roster.teach(claimant, token, token.startsWith("/") ? Weight.path : Weight.identity);
  }

  /** Gives an operation that is about to be judged the threads that what is known by now shows to be its own. */
  settle(open: OpenOperation, holdsProblem: (thread: Thread) => boolean): void {
    for (const thread of open.threads) this.decide(thread, 1);
    if (open.wrote || open.operation.action === "Read") return;
    const { type } = open.parts;
    // Where the log shows no start of the change, its requests were given to nobody.
    const loose = open.started
      ? []
      : [...this.threads].filter(
          (thread) => !thread.candidates.size && thread.wrote && (thread.resourceType ?? type) === type,
        );
    const threads = [...open.threads, ...loose].filter((thread) => thread.wrote || open.operation.errors.length);
    const scoreOf = (thread: Thread): number =>
      lateEvidence(open.operation, thread) +
      (loose.includes(thread) && (thread.resourceType || holdsProblem(thread)) ? MARGIN : 0);
    const scores = new Map(threads.map((thread) => [thread, scoreOf(thread)]));
    const [best, margin] = lead(scores);
    if (!best || margin < MARGIN || (scores.get(best) ?? 0) < MARGIN) return;
    open.operation.inferred = loose.includes(best) && !best.resourceType;
    this.merge(best, open, open.operation.inferred ? "inferred" : "values");
  }

  /** Forgets an operation, once it has been settled. */
  close(open: OpenOperation): void {
    this.roster.remove(open);
    if (open.rpcId) this.byRpc.delete(open.rpcId);
    open.operation.ambiguous ||= !open.wrote && (open.named || open.announced > 0);
    for (const thread of open.threads) {
      open.operation.ambiguous ||= thread.wrote;
      const fit = (thread.candidates.get(open) ?? 0) + overlap(open, thread.evidence);
      if (!isTaken(open, thread)) thread.rivalFit = Math.max(thread.rivalFit, fit);
      thread.candidates.delete(open);
      if (!thread.candidates.size) this.drop(thread);
    }
  }

  /** The run has ended. */
  flush(): void {
    for (const thread of this.threads) this.drop(thread);
  }

  private threadOfRpc(request: Request, rpcId: string): Thread {
    const { rpc, resourceType } = request.call;
    const candidates = new Map<OpenOperation, number>();
    for (const open of rpc === "ApplyResourceChange" || rpc === "ReadResource"
      ? this.roster.freshOf(resourceType ?? "")
      : []) {
      const { action } = open.operation;
      const isOpposite = isWrite(request) && (action === "Delete") !== isRemoval(request);
      if ((action === "Read") === (rpc === "ReadResource")) candidates.set(open, isOpposite ? -MARGIN : 0);
    }
    if (candidates.size > 1) for (const open of candidates.keys()) this.roster.read(open);
    const thread = this.newThread(candidates);
    thread.rpcId = rpcId;
    thread.resourceType = resourceType;
    this.byRpc.set(rpcId, thread);
    return thread;
  }

  private newThread(candidates: Map<OpenOperation, number>): Thread {
    if (this.threads.size >= LIMITS.openThreads) this.dropOldest();
    const thread = new Thread();
    this.threads.add(thread);
    for (const [open, fit] of candidates) {
      if (thread.candidates.size >= MOST_CANDIDATES) break;
      thread.candidates.set(open, fit);
      open.threads.add(thread);
    }
    return thread;
  }

  /** Reads that are nobody's go first: they can prove nothing. */
  private dropOldest(): void {
    let [oldest] = this.threads;
    let seen = 0;
    for (const thread of this.threads) {
      if (++seen > LIMITS.openThreads / 2) break;
      if (thread.wrote || thread.candidates.size) continue;
      oldest = thread;
      break;
    }
    if (oldest) this.drop(oldest);
  }

  private decide(thread: Thread, needed: number): OpenOperation | undefined {
    const scores = new Map<OpenOperation, number>();
    thread.candidates.forEach((fit, open) => {
      if (!isTaken(open, thread)) scores.set(open, fit + overlap(open, thread.evidence));
    });
    const [best, margin] = lead(scores);
    if (!best || Math.min(margin, (scores.get(best) ?? 0) - thread.rivalFit) < needed) return undefined;
    this.merge(thread, best, scores.size === 1 ? "only-candidate" : "values");
    return best;
  }

  private give(exchange: Exchange, claimant: Claimant, by: Attribution | undefined): void {
    const writes = isWrite(exchange.request);
    this.claimants.set(exchange, claimant);
    claimant.exchanges.push(exchange);
    if (claimant instanceof OpenOperation) {
      exchange.address = claimant.operation.address;
      exchange.attribution = by;
      if (writes || claimant.rpcId || claimant.operation.action === "Read") this.roster.found(claimant);
      if (!claimant.rpcId) this.learn(claimant, exchange.request, !claimant.wrote);
    }
    claimant.wrote ||= writes;
  }

  /** A claimant's later requests are known by the path and the names of its earlier ones. */
  private learn(claimant: Claimant, request: Request, isFirstWrite: boolean): void {
    const writes = isWrite(request);
    if (request.method !== "POST" && request.path.length > 1) {
      this.roster.teach(claimant, `/${segmentsOf(request.path).join("/")}`, writes ? Weight.path : Weight.readPath);
    }
    if (writes && isFirstWrite)
      for (const token of identityOf(request)) this.roster.teach(claimant, token, Weight.identity);
  }

  private merge(thread: Thread, open: OpenOperation, by: Attribution): void {
    this.forget(thread);
    open.rpcId = thread.rpcId;
    if (thread.rpcId) this.byRpc.set(thread.rpcId, open);
    else for (const [token, weight] of thread.tokens) this.roster.teach(open, token, weight);
    for (const exchange of thread.exchanges) this.give(exchange, open, by);
    open.exchanges.sort(byLine);
  }

  private drop(thread: Thread): void {
    for (const open of thread.candidates.keys()) open.operation.ambiguous ||= thread.wrote;
    this.forget(thread);
    this.release(thread.exchanges);
  }

  private forget(thread: Thread): void {
    this.threads.delete(thread);
    this.roster.remove(thread);
    if (thread.rpcId) this.byRpc.delete(thread.rpcId);
    for (const open of thread.candidates.keys()) open.threads.delete(thread);
  }
}
