import { type Attribution, type Exchange, isWrite, type Request } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { isRemoval } from "../conventions/removal.js";
import { CandidateIndex } from "./candidates.js";
import { lateEvidence } from "./late.js";
import { OpenOperation, type Owner, RequestGroup } from "./owner.js";
import { lead, MARGIN, overlap, rank } from "./ranking.js";
import { addToken, identityOf, segmentsOf, type Tokens, tokensOf, Weight } from "./tokens.js";

const MOST_CANDIDATES = 128;
const MOST_EVIDENCE = 2_000;

/** One RPC is one operation, and an operation that has written has found its object. */
function isTaken(open: OpenOperation, group: RequestGroup): boolean {
  return group.rpcId ? open.rpcId !== undefined : open.wrote && group.wrote;
}

function byLine({ request: { at: one } }: Exchange, { request: { at: other } }: Exchange): number {
  return one.file === other.file ? one.line - other.line : 0;
}

/** Decides which resource each request belongs to. A request that fits two equally waits in a group, and may stay nobody's. */
export class Attributor {
  readonly index = new CandidateIndex();
  private readonly owners = new Map<Exchange, Owner>();
  private readonly byRpc = new Map<string, Owner>();
  private readonly groups = new Set<RequestGroup>();
  private sawWrite = false;

  /** `release` takes the exchanges of a group that will get no resource. */
  constructor(private readonly release: (exchanges: Exchange[]) => void) {}

  /** The values that the request's resource is known by. */
  knownOf(exchange: Exchange): Tokens | undefined {
    return this.owners.get(exchange)?.tokens;
  }

  released(exchange: Exchange): void {
    this.owners.delete(exchange);
  }

  /** Gives a request to an operation, or else to a group. */
  claim(exchange: Exchange): Owner {
    const { request } = exchange;
    const { rpcId } = request.call;
    let tokens: Tokens | undefined;
    let owner = rpcId ? (this.byRpc.get(rpcId) ?? this.groupOfRpc(request, rpcId)) : undefined;
    let by = owner?.exchanges[0]?.attribution;
    this.sawWrite ||= isWrite(request);
    // Until something is open or has been written, a read is nobody's and leads nowhere.
    if (!owner && !this.sawWrite && this.index.isEmpty) {
      const group = this.newRequestGroup(new Map());
      this.give(exchange, group, undefined);
      return group;
    }
    if (!owner) {
      tokens = tokensOf(request);
      const ranking = rank(request, tokens, this.index.poolFor(tokens));
      if ("tied" in ranking) owner = this.newRequestGroup(ranking.tied);
      else ({ winner: owner, by } = ranking);
    }
    const isFirstWrite = !owner.wrote;
    this.give(exchange, owner, by);
    if (owner instanceof OpenOperation) return owner;
    const { evidence, candidates, rivalFit } = owner;
    const isContested = candidates.size > 1 || Number.isFinite(rivalFit);
    if (isContested && evidence.size < MOST_EVIDENCE)
      (tokens ?? tokensOf(request)).forEach((weight, token) => void addToken(evidence, token, weight));
    const found = this.decide(owner, MARGIN);
    if (!found) this.learn(owner, request, isFirstWrite);
    return found ?? owner;
  }

  /** Learns the ids that a response gives the object. */
  answered(exchange: Exchange): void {
    const owner = this.owners.get(exchange);
    const { request, response, pairing } = exchange;
    if (!owner || !response || pairing === "guessed" || !isWrite(request)) return;
    if (owner.rpcId && owner instanceof OpenOperation) return;
    for (const token of identityOf(request, response))
      this.index.teach(owner, token, token.startsWith("/") ? Weight.path : Weight.identity);
  }

  /** Gives an operation that is about to be judged the groups that what is known by now shows to be its own. */
  settle(open: OpenOperation, holdsProblem: (group: RequestGroup) => boolean): void {
    for (const group of open.groups) this.decide(group, 1);
    if (open.wrote || open.operation.action === "Read") return;
    const { type } = open.parts;
    // Where the log shows no start of the change, its requests were given to nobody.
    const loose = open.started
      ? []
      : [...this.groups].filter(
          (group) => !group.candidates.size && group.wrote && (group.resourceType ?? type) === type,
        );
    const groups = [...open.groups, ...loose].filter((group) => group.wrote || open.operation.errors.length);
    const scoreOf = (group: RequestGroup): number =>
      lateEvidence(open.operation, group) +
      (loose.includes(group) && (group.resourceType || holdsProblem(group)) ? MARGIN : 0);
    const scores = new Map(groups.map((group) => [group, scoreOf(group)]));
    const [best, margin] = lead(scores);
    if (!best || margin < MARGIN || (scores.get(best) ?? 0) < MARGIN) return;
    open.operation.inferred = loose.includes(best) && !best.resourceType;
    this.merge(best, open, open.operation.inferred ? "inferred" : "values");
  }

  /** Forgets an operation, once it has been settled. */
  close(open: OpenOperation): void {
    this.index.remove(open);
    if (open.rpcId) this.byRpc.delete(open.rpcId);
    open.operation.ambiguous ||= !open.wrote && (open.named || open.announced > 0);
    for (const group of open.groups) {
      open.operation.ambiguous ||= group.wrote;
      const fit = (group.candidates.get(open) ?? 0) + overlap(open, group.evidence);
      if (!isTaken(open, group)) group.rivalFit = Math.max(group.rivalFit, fit);
      group.candidates.delete(open);
      if (!group.candidates.size) this.drop(group);
    }
  }

  /** The run has ended. */
  flush(): void {
    for (const group of this.groups) this.drop(group);
  }

  private groupOfRpc(request: Request, rpcId: string): RequestGroup {
    const { rpc, resourceType } = request.call;
    const candidates = new Map<OpenOperation, number>();
    for (const open of rpc === "ApplyResourceChange" || rpc === "ReadResource"
      ? this.index.freshOf(resourceType ?? "")
      : []) {
      const { action } = open.operation;
      const isOpposite = isWrite(request) && (action === "Delete") !== isRemoval(request);
      if ((action === "Read") === (rpc === "ReadResource")) candidates.set(open, isOpposite ? -MARGIN : 0);
    }
    if (candidates.size > 1) for (const open of candidates.keys()) this.index.read(open);
    const group = this.newRequestGroup(candidates);
    group.rpcId = rpcId;
    group.resourceType = resourceType;
    this.byRpc.set(rpcId, group);
    return group;
  }

  private newRequestGroup(candidates: Map<OpenOperation, number>): RequestGroup {
    if (this.groups.size >= LIMITS.openThreads) this.dropOldest();
    const group = new RequestGroup();
    this.groups.add(group);
    for (const [open, fit] of candidates) {
      if (group.candidates.size >= MOST_CANDIDATES) break;
      group.candidates.set(open, fit);
      open.groups.add(group);
    }
    return group;
  }

  /** Reads that are nobody's go first: they can prove nothing. */
  private dropOldest(): void {
    let [oldest] = this.groups;
    let seen = 0;
    for (const group of this.groups) {
      if (++seen > LIMITS.openThreads / 2) break;
      if (group.wrote || group.candidates.size) continue;
      oldest = group;
      break;
    }
    if (oldest) this.drop(oldest);
  }

  private decide(group: RequestGroup, needed: number): OpenOperation | undefined {
    const scores = new Map<OpenOperation, number>();
    group.candidates.forEach((fit, open) => {
      if (!isTaken(open, group)) scores.set(open, fit + overlap(open, group.evidence));
    });
    const [best, margin] = lead(scores);
    if (!best || Math.min(margin, (scores.get(best) ?? 0) - group.rivalFit) < needed) return undefined;
    this.merge(group, best, scores.size === 1 ? "only-candidate" : "values");
    return best;
  }

  private give(exchange: Exchange, owner: Owner, by: Attribution | undefined): void {
    const writes = isWrite(exchange.request);
    this.owners.set(exchange, owner);
    owner.exchanges.push(exchange);
    if (owner instanceof OpenOperation) {
      exchange.address = owner.operation.address;
      exchange.attribution = by;
      if (writes || owner.rpcId || owner.operation.action === "Read") this.index.found(owner);
      if (!owner.rpcId) this.learn(owner, exchange.request, !owner.wrote);
    }
    owner.wrote ||= writes;
  }

  /** A owner's later requests are known by the path and the names of its earlier ones. */
  private learn(owner: Owner, request: Request, isFirstWrite: boolean): void {
    const writes = isWrite(request);
    if (request.method !== "POST" && request.path.length > 1) {
      this.index.teach(owner, `/${segmentsOf(request.path).join("/")}`, writes ? Weight.path : Weight.readPath);
    }
    if (writes && isFirstWrite)
      for (const token of identityOf(request)) this.index.teach(owner, token, Weight.identity);
  }

  private merge(group: RequestGroup, open: OpenOperation, by: Attribution): void {
    this.forget(group);
    open.rpcId = group.rpcId;
    if (group.rpcId) this.byRpc.set(group.rpcId, open);
    else for (const [token, weight] of group.tokens) this.index.teach(open, token, weight);
    for (const exchange of group.exchanges) this.give(exchange, open, by);
    open.exchanges.sort(byLine);
  }

  private drop(group: RequestGroup): void {
    for (const open of group.candidates.keys()) open.operation.ambiguous ||= group.wrote;
    this.forget(group);
    this.release(group.exchanges);
  }

  private forget(group: RequestGroup): void {
    this.groups.delete(group);
    this.index.remove(group);
    if (group.rpcId) this.byRpc.delete(group.rpcId);
    for (const open of group.candidates.keys()) open.groups.delete(group);
  }
}
