import { type Attribution, type Exchange, isWrite, type Request, sameRequest } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { lastSegment } from "../../model/text.js";
import { forEachLeaf, type Value } from "../../model/value.js";
import { stemOf } from "../../model/words.js";
import { isRemoval } from "../conventions/removal.js";
import { identityIn, typeWordsOf } from "../identity.js";
import { affinityFor } from "./affinity.js";
import { type Claimant, OpenOperation, Thread } from "./claimant.js";
import { lateEvidence } from "./late.js";
import { overlap, TokenIndex } from "./token-index.js";
import { addLabel, addLeaf, addToken, identityOf, segmentsOf, type Tokens, tokensOf, Weight } from "./tokens.js";

/** The lead over the runner-up that decides a request. */
const MARGIN = 2;
const MOST_CANDIDATES = 128;
const RECENT = 16;

function servedBy(open: OpenOperation, provider: string): boolean {
  return !provider || provider.startsWith(open.parts.provider) || open.parts.type.includes(":");
}

/** How well an operation's state fits a request, whatever their values. */
function readiness(open: OpenOperation, request: Request, writes: boolean): number {
  const { action } = open.operation;
  // A provider's lines come late, so an operation that has ended may still get some, though seldom a write.
  let score = open.ended ? (writes ? -6 : -2) : 0;
  if (!writes) return action === "Read" && !open.exchanges.length ? score + 3 : score;
  if (action === "Read") return -100;
  if (!open.wrote) score += action === "Create" && request.method === "POST" ? 5 : 3;
  if (!open.wrote && open.announced) score += 3;
  if (action === "Delete") score += isRemoval(request) ? 2 : -2;
  return score;
}

/** A part of an object, such as its policy, has the object's path; once it has ended, the object's writes are not its own. */
function yieldToSuccessors(scores: Map<Claimant, number>, affinity: (type: string) => number): void {
  const operations = [...scores.keys()].filter((claimant) => claimant instanceof OpenOperation);
  const closest = Math.max(...operations.map((open) => (open.ended ? 0 : affinity(open.parts.type))));
  for (const open of operations)
    if (open.ended && open.wrote && affinity(open.parts.type) < closest) scores.delete(open);
}

function identifies(claimant: Claimant, tokens: Tokens): boolean {
  return [...tokens].some(([token, weight]) => weight > 1 && (claimant.tokens.get(token) ?? 0) >= Weight.identity);
}

/** Siblings share most of their values, so no number of those outweighs being the one that the request names. */
function yieldToNamed(scores: Map<Claimant, number>, tokens: Tokens, affinity: (type: string) => number): void {
  const operations = [...scores.keys()].filter((claimant) => claimant instanceof OpenOperation);
  const named = operations.filter((open) => identifies(open, tokens));
  const closest = Math.max(...named.map((open) => (open.ended ? -1 : affinity(open.parts.type))));
  for (const open of operations) if (!named.includes(open) && affinity(open.parts.type) <= closest) scores.delete(open);
}

/** One RPC is one operation, and an operation that has written has found its object. */
function isTaken(open: OpenOperation, thread: Thread): boolean {
  return thread.rpcId ? open.rpcId !== undefined : open.wrote && thread.wrote;
}

/** A refresh reads an object once, so the same read again is that of a resource which is a part of the object. */
function hasRefreshed({ operation, exchanges }: OpenOperation, request: Request): boolean {
  return (
    operation.action === "Read" &&
    exchanges.some((earlier) => earlier.response?.status === 200 && sameRequest(earlier.request, request))
  );
}

function lead<T>(scores: Map<T, number>): [best: T | undefined, margin: number] {
  let [best, first, second]: [T | undefined, number, number] = [undefined, -Infinity, -Infinity];
  for (const [item, score] of scores) {
    if (score > first) [best, first, second] = [item, score, first];
    else if (score > second) second = score;
  }
  return [best, first - second];
}

/** Decides which resource each request belongs to. A request that fits two equally belongs to neither. */
export class Attributor {
  private readonly index = new TokenIndex();
  private readonly claimants = new WeakMap<Exchange, Claimant>();
  private readonly byRpc = new Map<string, Claimant>();
  /** Open operations with no request yet, by type. */
  private readonly fresh = new Map<string, Set<OpenOperation>>();
  private recent: OpenOperation[] = [];
  private readonly threads = new Set<Thread>();
  private announcements = 0;

  /** `release` takes the exchanges of a thread that will get no resource. */
  constructor(private readonly release: (exchanges: Exchange[]) => void) {}

  claimantOf(exchange: Exchange): Claimant | undefined {
    return this.claimants.get(exchange);
  }

  open(open: OpenOperation): void {
    const { address = "", change, action } = open.operation;
    const states: Value[] = change && action !== "Read" ? [change.planned, change.prior] : [];
    for (const state of action === "Create" ? states.slice(0, 1) : states) {
      for (const name of identityIn(address, state)) this.identify(open, name);
      forEachLeaf(state, (leaf, name) => addLeaf(open.tokens, leaf, name, Weight.value, Weight.named));
    }
    addToken(open.tokens, open.parts.key ?? "", Weight.named);
    addToken(open.tokens, open.parts.name, Weight.value);
    if (!change) for (const label of [open.parts.name, open.parts.key ?? ""]) addLabel(open.tokens, label);
    this.index.addAll(open);
    const fresh = this.fresh.get(open.parts.type) ?? new Set();
    this.fresh.set(open.parts.type, fresh.add(open));
    if (fresh.size > MOST_CANDIDATES) for (const oldest of fresh) if (fresh.delete(oldest)) break;
    if (this.recent.push(open) > RECENT) this.recent.shift();
  }

  /** Teaches an operation an id or a name of its object. */
  identify(open: OpenOperation, id: string): void {
    const segments = id.split(/[/:]/, 20);
    this.index.add(open, id, segments.length > 1 ? Weight.path : Weight.identity);
    this.index.add(open, lastSegment(id), Weight.identity);
    for (const segment of segments) this.index.add(open, segment, Weight.value);
  }

  /** Forgets an operation, once it has had its chance at the threads that may be its own. */
  close(open: OpenOperation): void {
    this.index.remove(open);
    this.unfresh(open);
    this.recent = this.recent.filter((other) => other !== open);
    if (open.rpcId) this.byRpc.delete(open.rpcId);
    open.operation.incomplete ||= !open.wrote && (open.named || open.announced > 0);
    for (const thread of open.threads) {
      open.operation.incomplete ||= thread.wrote;
      const fit = (thread.candidates.get(open) ?? 0) + overlap(open, thread.evidence);
      if (!isTaken(open, thread)) thread.rivalFit = Math.max(thread.rivalFit, fit);
      thread.candidates.delete(open);
      if (!thread.candidates.size) this.drop(thread);
    }
  }

  announce(kind: string, id: string | undefined, names: string[]): void {
    const ofKind = (open: Claimant): open is OpenOperation =>
      open instanceof OpenOperation && !open.ended && typeWordsOf(open.parts.type).join("").endsWith(stemOf(kind));
    const known = id ? [id] : names;
    let named = [...this.index.holdersOf(known)].filter(ofKind);
    named = named.filter((open) => known.some((token) => (open.tokens.get(token) ?? 0) >= Weight.identity));
    if (!named.length) named = [...this.fresh.values()].flatMap((fresh) => [...fresh]).filter(ofKind);
    const [open] = named;
    if (!open || named.length > 1) return;
    open.announced = ++this.announcements;
    if (id && !open.operation.id) {
      open.operation.id = id;
      this.identify(open, id);
    }
  }

  /** Gives a request to an operation, or else to a thread. */
  claim(exchange: Exchange): Claimant {
    const { request } = exchange;
    const { rpcId } = request.call;
    const known = rpcId ? this.byRpc.get(rpcId) : undefined;
    if (known instanceof OpenOperation) return this.give(exchange, known, known.exchanges[0]?.attribution);
    const tokens = tokensOf(request);
    const claimant = known ?? (rpcId ? this.threadOfRpc(request) : this.choose(exchange, tokens));
    this.give(exchange, claimant, exchange.attribution);
    if (claimant instanceof OpenOperation) return claimant;
    if (claimant.evidence.size < 2000) for (const [token, weight] of tokens) addToken(claimant.evidence, token, weight);
    return this.decide(claimant, MARGIN) ?? claimant;
  }

  /** Learns the ids that a response gives the object. */
  answered(exchange: Exchange): void {
    const claimant = this.claimants.get(exchange);
    const { request, response, pairing } = exchange;
    if (!claimant || !response || pairing === "guessed" || !isWrite(request)) return;
    if (claimant.rpcId && claimant instanceof OpenOperation) return;
    for (const token of identityOf(request, response))
      this.index.add(claimant, token, token.startsWith("/") ? Weight.path : Weight.identity);
  }

  /** Gives an operation that is about to be judged the threads that what is known by now shows to be its own. */
  settle(open: OpenOperation, holdsProblem: (thread: Thread) => boolean): void {
    for (const thread of open.threads) this.decide(thread, 1);
    if (open.wrote || open.operation.action === "Read") return;
    const loose = [...this.threads].filter(
      (thread) =>
        !open.started &&
        !thread.candidates.size &&
        thread.wrote &&
        (thread.resourceType ?? open.parts.type) === open.parts.type,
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

  /** The run has ended. */
  flush(): void {
    for (const thread of this.threads) this.drop(thread);
  }

  private choose(exchange: Exchange, tokens: Tokens): Claimant {
    const { request } = exchange;
    const writes = isWrite(request);
    const affinity = affinityFor(request);
    const baseOf = (open: OpenOperation): number => affinity(open.parts.type) + readiness(open, request, writes);
    const pool = this.index.holdersOf(tokens.keys());
    for (const open of this.recent) pool.add(open);
    for (const fresh of this.fresh.values()) for (const open of fresh) pool.add(open);
    const scores = new Map<Claimant, number>();
    for (const claimant of pool) {
      if (claimant instanceof Thread) {
        const bases = [...claimant.candidates.keys()].map((open) => affinity(open.parts.type));
        const fit = overlap(claimant, tokens);
        if (fit >= Weight.identity)
          scores.set(claimant, fit + Math.max(0, ...bases) + (writes && !claimant.wrote && bases.length ? 3 : 0));
      } else if (!claimant.rpcId && servedBy(claimant, request.call.provider) && !hasRefreshed(claimant, request)) {
        const fit = overlap(claimant, tokens);
        const score = fit + baseOf(claimant);
        claimant.named ||= writes && fit >= 2 * Weight.identity && identifies(claimant, tokens);
        if (score >= 0) scores.set(claimant, score);
      }
    }
    if (writes) yieldToSuccessors(scores, affinity);
    yieldToNamed(scores, tokens, affinity);
    const [best, margin] = lead(scores);
    const announced = best instanceof OpenOperation ? this.announcedSharer(best, scores, request) : undefined;
    if (announced) {
      exchange.attribution = "announcement";
      return announced;
    }
    if (best && (margin >= MARGIN || best instanceof Thread)) {
      const fit = overlap(best, tokens);
      exchange.attribution = fit >= 2 * Weight.identity ? "identity" : fit > 0 ? "values" : "only-candidate";
      return best;
    }
    const thread = this.newThread();
    const top = best ? (scores.get(best) ?? 0) : 0;
    for (const [open, score] of scores) {
      if (open instanceof OpenOperation && top - score < MARGIN) this.nominate(thread, open, baseOf(open));
    }
    return thread;
  }

  /** Several resources may be parts of one object and write it in turn; then only their announcements tell them apart. */
  private announcedSharer(
    best: OpenOperation,
    scores: Map<Claimant, number>,
    request: Request,
  ): OpenOperation | undefined {
    const object = segmentsOf(request.path).at(-1) ?? "";
    if (!this.announcements || request.method === "POST") return undefined;
    const sharers = [...scores.keys()].filter(
      (open): open is OpenOperation =>
        open instanceof OpenOperation && open.parts.type === best.parts.type && open.tokens.has(object),
    );
    if (
      sharers.length < 2 ||
      sharers.some((open) => open.operation.id?.endsWith(request.path.split("/").slice(-2).join("/")))
    )
      return undefined;
    const latest = sharers.reduce((one, other) => (other.announced > one.announced ? other : one));
    return latest.announced ? latest : undefined;
  }

  private threadOfRpc(request: Request): Thread {
    const { rpcId = "", rpc, resourceType } = request.call;
    const thread = this.newThread();
    thread.rpcId = rpcId;
    thread.resourceType = resourceType;
    this.byRpc.set(rpcId, thread);
    if (rpc !== "ApplyResourceChange" && rpc !== "ReadResource") return thread;
    for (const open of this.fresh.get(resourceType ?? "") ?? []) {
      if ((open.operation.action === "Read") !== (rpc === "ReadResource")) continue;
      this.nominate(
        thread,
        open,
        isWrite(request) && (open.operation.action === "Delete") !== isRemoval(request) ? -MARGIN : 0,
      );
    }
    return thread;
  }

  private newThread(): Thread {
    const thread = new Thread();
    this.threads.add(thread);
    if (this.threads.size > LIMITS.openThreads) {
      const all = [...this.threads].slice(0, -RECENT);
      const oldest = all.find((other) => !other.wrote && !other.candidates.size) ?? all[0];
      if (oldest) this.drop(oldest);
    }
    return thread;
  }

  private nominate(thread: Thread, open: OpenOperation, fit: number): void {
    if (thread.candidates.size >= MOST_CANDIDATES) return;
    thread.candidates.set(open, fit);
    open.threads.add(thread);
  }

  private decide(thread: Thread, needed: number): OpenOperation | undefined {
    const scores = new Map<OpenOperation, number>();
    for (const [open, fit] of thread.candidates) {
      if (!isTaken(open, thread)) scores.set(open, fit + overlap(open, thread.evidence));
    }
    const [best, margin] = lead(scores);
    if (!best || Math.min(margin, (scores.get(best) ?? 0) - thread.rivalFit) < needed) return undefined;
    this.merge(thread, best, scores.size === 1 ? "only-candidate" : "values");
    return best;
  }

  private give(exchange: Exchange, claimant: Claimant, attribution: Attribution | undefined): Claimant {
    const { request } = exchange;
    const writes = isWrite(request);
    this.claimants.set(exchange, claimant);
    claimant.exchanges.push(exchange);
    if (claimant instanceof OpenOperation) {
      exchange.address = claimant.operation.address;
      exchange.attribution = attribution;
      if (writes || claimant.rpcId || claimant.operation.action === "Read") this.unfresh(claimant);
    } else exchange.attribution = undefined;
    if (!(claimant.rpcId && claimant instanceof OpenOperation)) {
      const path = `/${segmentsOf(request.path).join("/")}`;
      if (request.method !== "POST" && path !== "/")
        this.index.add(claimant, path, writes ? Weight.path : Weight.readPath);
      if (writes && !claimant.wrote)
        for (const token of identityOf(request)) this.index.add(claimant, token, Weight.identity);
    }
    claimant.wrote ||= writes;
    return claimant;
  }

  private merge(thread: Thread, open: OpenOperation, attribution: Attribution): void {
    this.forget(thread);
    open.rpcId = thread.rpcId;
    if (thread.rpcId) this.byRpc.set(thread.rpcId, open);
    else for (const [token, weight] of thread.tokens) this.index.add(open, token, weight);
    open.wrote ||= thread.wrote;
    for (const exchange of thread.exchanges) this.give(exchange, open, attribution);
    open.exchanges.sort((one, other) =>
      one.request.at.file === other.request.at.file ? one.request.at.line - other.request.at.line : 0,
    );
  }

  private drop(thread: Thread): void {
    for (const open of thread.candidates.keys()) open.operation.incomplete ||= thread.wrote;
    this.forget(thread);
    this.release(thread.exchanges);
  }

  private forget(thread: Thread): void {
    this.threads.delete(thread);
    this.index.remove(thread);
    if (thread.rpcId) this.byRpc.delete(thread.rpcId);
    for (const open of thread.candidates.keys()) open.threads.delete(thread);
  }

  private unfresh(open: OpenOperation): void {
    const fresh = this.fresh.get(open.parts.type);
    if (fresh?.delete(open) && !fresh.size) this.fresh.delete(open.parts.type);
  }
}
