import { typeWordsOf } from "../../api/identity.js";
import { isHousekeeping } from "../../api/intent.js";
import { isRefused } from "../../api/retries.js";
import type { Exchange } from "../../model/exchange.js";
import { type Request, sameRequest } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { leaders, winner } from "../../model/signals.js";
import type { OpenExchange } from "../open-exchange.js";
import { OpenOperation } from "../open-operation.js";
import { creates } from "./affinity.js";
import { CandidateIndex, maySend } from "./candidates.js";
import { ChangedParts } from "./changed-parts.js";
import { RequestFacts } from "./request-facts.js";
import type { Owner } from "./request-group.js";
import { RequestGroup } from "./request-group.js";
import { batchFor, isNamedByWriter, listingFor, offerToOthers } from "./sharing.js";
import type { OwnerSignal } from "./signals.js";
import {
  attributionOf,
  isStillWaiting,
  MARGIN,
  mayBeAnothersFirstWrite,
  type Ranking,
  rankOwners,
  restsOnTypeAlone,
} from "./signals.js";
import { newIdsIn, objectNamesOf, segmentsOf, Weight } from "./tokens.js";

/** Why an exchange was given to its resource. */
type Reasons = Pick<Exchange, "attribution" | "signals">;

/** A candidate that trails the best by less than this may still turn out to be the owner. */
const DOUBT_MARGIN = 8;

const SOLE: Reasons = { attribution: "only-candidate", signals: ["no other resource could have sent it"] };
const NAMED: Reasons = { attribution: "identity", signals: ["it reads, by name, the object that the resource wrote"] };
const RETRY: Reasons = { attribution: "identity", signals: ["it retries a failed request of the resource"] };
const CHANGES_PART: Reasons = {
  attribution: "identity",
  signals: ["it changes only the resource's own part of the object"],
};
const BY_WARNING: Reasons = {
  attribution: "inferred",
  signals: ["no other request has the field that Terraform warned about"],
};

/** What attribution found out about an operation when it took its last requests. */
export interface Attributed {
  /** Other operations' exchanges that serve this one too. */
  shared: readonly OpenExchange[];
  /** A write that went to no resource, or to another, may be this operation's. */
  mayLackWrite: boolean;
}

function signalNamesOf(signals: readonly OwnerSignal[]): string[] {
  return signals.map(({ name }) => name);
}

/** The owner that a ranking clearly favours, if there is one. */
function chosen(ranking: Ranking, facts: RequestFacts, isAlone: boolean): [Owner, Reasons] | undefined {
  const best = winner(ranking, MARGIN);
  if (!best) return undefined;
  const { candidate, signals } = best;
  const attribution = attributionOf(signals);
  if (facts.hasTooManyCandidates && !candidate.named && !candidate.labels) return undefined;
  if (attribution === "only-candidate" && !isAlone && restsOnTypeAlone(candidate, facts)) return undefined;
  if (attribution) return [candidate.owner, { attribution, signals: signalNamesOf(signals) }];
  return isAlone ? [candidate.owner, SOLE] : undefined;
}

/**
 * Decides which resource each request belongs to. A request that fits two equally waits in a group, and may stay
 * unattributed.
 */
export class Attributor {
  readonly index = new CandidateIndex();
  readonly groups = new Set<RequestGroup>();
  private readonly owners = new Map<OpenExchange, Owner>();
  private readonly byRpc = new Map<string, Owner>();
  /** Refused requests that may be retried: each is the latest request of its owner. */
  private readonly refused = new Set<OpenExchange>();
  private readonly parts = new ChangedParts();
  private sawWrite = false;

  /** `abandon` takes a group that will get no resource, with the open operations that may have made its write. */
  constructor(private readonly abandon: (group: RequestGroup, suspects: OpenOperation[]) => void) {}

  isLatest(exchange: OpenExchange): boolean {
    return this.owners.get(exchange)?.exchanges.at(-1) === exchange;
  }

  released(exchange: OpenExchange): void {
    this.owners.delete(exchange);
    this.refused.delete(exchange);
  }

  /** Gives a request to an operation, or else to a group. */
  claim(exchange: OpenExchange): Owner {
    const { request } = exchange;
    const { rpcId } = request.call;
    const known = rpcId ? this.byRpc.get(rpcId) : undefined;
    if (known) return this.join(exchange, known, known.exchanges[0] ?? SOLE);
    const retrying = rpcId ? undefined : this.retrierOf(request);
    if (retrying) return this.join(exchange, retrying, RETRY);
    const reader = !rpcId && this.sawWrite && request.method === "GET" && this.index.readerOf(request);
    if (reader && !isStillWaiting(reader, { request, exchanges: [] })) return this.give(exchange, reader, NAMED);
    const facts = new RequestFacts(request);
    this.sawWrite ||= facts.writes;
    // Before any operation or write, a read has no possible owner. A sign-in or a state call never has one.
    if ((!rpcId && !this.sawWrite && !this.index.operations.size) || isHousekeeping(request))
      return this.give(exchange, this.newGroup(facts, []), {});
    const pool = rpcId ? this.index.poolOfRpc(facts) : (this.soleOperation(request) ?? this.index.poolOf(facts));
    const [first] = pool;
    const isAlone =
      pool.length === 1 && !facts.hasTooManyCandidates && (rpcId !== undefined || this.index.operations.size === 1);
    if (isAlone && first instanceof OpenOperation && (rpcId || first.state.kind === "apply"))
      return this.give(exchange, this.adoptRpc(first, rpcId), SOLE);
    if (rpcId) for (const open of pool) this.index.read(open as OpenOperation);
    const part = rpcId ? undefined : this.partWriterOf(request, pool);
    if (part) return this.give(exchange, part, CHANGES_PART);
    const ranking = rankOwners(pool, facts);
    const choice = chosen(ranking, facts, pool.length === 1);
    const isDoubtful = choice && !rpcId && mayBeAnothersFirstWrite(choice[0], pool, facts);
    const [owner, reasons] = (!isDoubtful && choice) || [];
    if (owner && reasons) this.join(exchange, this.adoptRpc(owner, rpcId), reasons);
    const taker =
      owner ?? this.give(exchange, this.adoptRpc(this.newGroup(facts, isDoubtful ? [] : ranking), rpcId), {});
    offerToOthers(exchange, taker, ranking, facts);
    return this.owners.get(exchange) ?? taker;
  }

  /** Takes the ids in a response, so that later requests that use them are recognised. */
  answered(exchange: OpenExchange): void {
    const owner = this.owners.get(exchange);
    const { request, response, pairing, intent } = exchange;
    if (!owner || !response || pairing === "guessed") return;
    if (!owner.rpcId) this.parts.answered(exchange);
    if (!owner.rpcId && isRefused(exchange)) this.refused.add(exchange);
    if (owner.rpcId) {
      if (owner instanceof RequestGroup && owner.candidates.length)
        for (const name of objectNamesOf(request, response, typeWordsOf(owner.type))) owner.facts.addName(name);
    } else if (intent === "write") {
      for (const name of [...objectNamesOf(request, response), ...newIdsIn(request, response)]) {
        if (owner instanceof RequestGroup) owner.facts.addName(name);
        this.index.addToken(owner, name, name.startsWith("/") ? Weight.path : Weight.identity);
      }
    }
  }

  /** Ranks an operation's candidate groups again with all that is known by now, and gives it those that it wins. */
  settle(open: OpenOperation): void {
    const led = [...open.candidacy.groups].flatMap((group) => {
      const ranking = this.rankGroup(group);
      const [owner, reasons] = chosen(ranking, group.facts, false) ?? [];
      return owner === open && reasons ? { candidate: group, score: ranking[0]?.score ?? 0, reasons } : [];
    });
    // A change has one RPC and one first write. If it leads for several groups, their real owners may just not have
    // ended yet.
    const competing = led.filter(({ candidate }) => candidate.rpcId || candidate.wrote);
    const best = winner(
      competing.sort((one, other) => other.score - one.score),
      MARGIN,
    );
    for (const entry of led)
      if (entry === best || !competing.includes(entry)) this.merge(entry.candidate, open, entry.reasons);
  }

  /**
   * Finds requests for a change whose start the log does not show, as in a pasted excerpt. `holdsProblem` recognises
   * them by a warned field. Returns true if requests were taken on the strength of their content alone.
   */
  adopt(open: OpenOperation, holdsProblem: (exchanges: readonly Exchange[]) => boolean): boolean {
    const unattributed = [...this.groups].filter(
      ({ candidates, wrote, facts }) =>
        wrote && !candidates.length && (facts.request.call.resourceType ?? open.type) === open.type,
    );
    const ranking = unattributed.flatMap((group) => {
      const isTyped = group.facts.request.call.resourceType !== undefined;
      const [{ score = 0, signals = [] } = {}] = rankOwners([open], group.facts);
      const fits = isTyped || holdsProblem(group.exchanges);
      const isQuoted =
        attributionOf(signals) === "values" && (open.state.errors.length > 0 || !open.candidacy.labels.length);
      return fits || isQuoted ? { candidate: group, score: score + (fits ? MARGIN : 0), signals, isTyped } : [];
    });
    const [best] = ranking.sort((one, other) => other.score - one.score);
    if (!best || !winner(ranking, MARGIN)) return false;
    this.merge(
      best.candidate,
      open,
      best.isTyped ? { attribution: "values", signals: signalNamesOf(best.signals) } : BY_WARNING,
    );
    return !best.isTyped;
  }

  /**
   * Stops considering an operation for new requests. Call `settle` before it, and `release` once the operation is
   * sealed.
   */
  withdraw(open: OpenOperation): Attributed {
    const { listing, writers, groups, announcedAt } = open.candidacy;
    if (listing || writers.size) this.index.read(open);
    this.index.remove(open);
    if (open.rpcId) this.byRpc.delete(open.rpcId);
    const batch = open.wrote ? [] : batchFor(open);
    if (batch.length) return { shared: batch, mayLackWrite: false };
    const mayHaveWritten =
      open.state.kind === "apply" &&
      !open.wrote &&
      (announcedAt > 0 || isNamedByWriter(open) || open.exchanges.some(({ intent }) => intent !== "read"));
    const mayLackWrite = mayHaveWritten || [...groups].some((group) => this.likelyWriters(group).includes(open));
    return { shared: listingFor(open), mayLackWrite };
  }

  /** Gives up on the groups for which this was the last candidate. */
  release({ candidacy: { groups, writers } }: OpenOperation): void {
    for (const group of groups) if (group.candidates.every(({ sealed }) => sealed)) this.drop(group);
    groups.clear();
    writers.clear();
  }

  /** Gives up on all remaining groups, when the run has ended. */
  flush(): void {
    for (const group of this.groups) this.drop(group);
  }

  /** The change whose own part of a shared object the write changes, if several of its type are candidates. */
  private partWriterOf(request: Request, pool: readonly Owner[]): OpenOperation | undefined {
    const changes = pool.filter(
      (open): open is OpenOperation => open instanceof OpenOperation && open.state.kind === "apply" && !open.ended,
    );
    const name = changes.length > 1 ? this.parts.partOf(request) : undefined;
    const [open, ...others] = name ? changes.filter(({ tokens }) => (tokens.get(name) ?? 0) >= Weight.identity) : [];
    return open && !others.length && !open.wrote && changes.some((other) => other !== open && other.type === open.type)
      ? open
      : undefined;
  }

  private retrierOf(request: Request): Owner | undefined {
    for (const exchange of this.refused) {
      const owner = this.owners.get(exchange);
      if (!this.isLatest(exchange) || (owner instanceof OpenOperation && owner.ended)) this.refused.delete(exchange);
      else if (sameRequest(exchange.request, request)) return owner;
    }
    return undefined;
  }

  /** The only open operation, if it is an unfinished change and no group is waiting for it. */
  private soleOperation(request: Request): OpenOperation[] | undefined {
    const [open] = this.index.operations;
    const isSole = this.index.operations.size === 1 && open?.state.kind === "apply" && !open.ended;
    return isSole && !open.candidacy.groups.size && maySend(open, request) ? [open] : undefined;
  }

  private adoptRpc<Taker extends Owner>(owner: Taker, rpcId: string | undefined): Taker {
    if (!rpcId) return owner;
    owner.setRpc(rpcId);
    this.byRpc.set(rpcId, owner);
    return owner;
  }

  private newGroup(facts: RequestFacts, ranking: Ranking): RequestGroup {
    if (this.groups.size >= LIMITS.requestGroups) this.dropOldest();
    const owners = leaders(ranking, DOUBT_MARGIN).map(({ candidate }) => candidate.owner);
    const candidates = owners.flatMap((owner) => (owner instanceof OpenOperation ? owner : owner.candidates));
    const group = new RequestGroup(facts, [...new Set(candidates)]);
    facts.exchanges = group.exchanges;
    this.groups.add(group);
    for (const open of group.candidates) if (!open.sealed) open.candidacy.groups.add(group);
    return group;
  }

  /** Drops a group that only reads if possible, because it is less likely to be evidence. */
  private dropOldest(): void {
    const older = [...this.groups].slice(0, LIMITS.requestGroups / 2);
    const oldest = older.find(({ wrote }) => !wrote) ?? older[0];
    if (oldest) this.drop(oldest);
  }

  private rankGroup({ candidates, facts }: RequestGroup): Ranking {
    return rankOwners(
      candidates.filter((open) => maySend(open, facts.request)),
      facts,
    );
  }

  /** Gives a request to an owner. If the owner is a group, the new request may reveal the group's resource. */
  private join(exchange: OpenExchange, owner: Owner, reasons: Reasons): Owner {
    if (owner instanceof OpenOperation) return this.give(exchange, owner, reasons);
    owner.facts.add(exchange.request);
    this.give(exchange, owner, {});
    // A resource that has ended has revealed its id, which is an unfair lead over those still running. `settle` decides
    // then.
    const ranking = owner.candidates.some(({ ended, rpcId }) => ended && !rpcId) ? [] : this.rankGroup(owner);
    const [open, found] = chosen(ranking, owner.facts, false) ?? [];
    if (!(open instanceof OpenOperation) || open.sealed || !found) return owner;
    this.merge(owner, open, found);
    return open;
  }

  private give(exchange: OpenExchange, owner: Owner, { attribution, signals }: Reasons): Owner {
    const { request } = exchange;
    const writes = exchange.intent === "write";
    this.owners.set(exchange, owner);
    if (owner instanceof OpenOperation) {
      exchange.address = owner.state.address;
      exchange.attribution = attribution;
      exchange.signals = signals;
      if (writes || owner.rpcId || owner.state.action === "Read") this.index.found(owner);
    }
    if (!owner.rpcId && (writes || owner instanceof OpenOperation || owner.wrote || owner.candidates.length))
      this.learn(owner, request, writes);
    owner.addExchange(exchange);
    return owner;
  }

  /** Records the request's path, and the names in an owner's first write, so that its later requests are recognised. */
  private learn(owner: Owner, request: Request, writes: boolean): void {
    const names = writes && !owner.wrote ? objectNamesOf(request) : [];
    const isCollection = request.method === "POST" || (names.length > 0 && creates(request, owner.type));
    if (!isCollection && request.path.length > 1)
      this.index.addToken(owner, `/${segmentsOf(request.path).join("/")}`, writes ? Weight.path : Weight.readPath);
    for (const token of names) this.index.addToken(owner, token, Weight.identity);
  }

  private merge(group: RequestGroup, open: OpenOperation, reasons: Reasons): void {
    this.forget(group);
    this.adoptRpc(open, group.rpcId);
    for (const [token, weight] of group.tokens) this.index.addToken(open, token, weight);
    for (const exchange of group.exchanges) this.give(exchange, open, reasons);
    open.countSkipped(group.skippedPolls);
    open.sortExchanges();
  }

  /** The candidates that best fit a group's write. None if the group only reads. */
  private likelyWriters(group: RequestGroup): OpenOperation[] {
    if (group.exchanges.every(({ intent }) => intent === "read")) return [];
    return leaders(this.rankGroup(group), DOUBT_MARGIN).flatMap(({ candidate }) => candidate.open ?? []);
  }

  private drop(group: RequestGroup): void {
    const suspects = group.candidates.every(({ sealed }) => sealed)
      ? []
      : this.likelyWriters(group).filter(({ sealed }) => !sealed);
    this.forget(group);
    this.abandon(group, suspects);
  }

  private forget(group: RequestGroup): void {
    this.groups.delete(group);
    this.index.remove(group);
    if (group.rpcId) this.byRpc.delete(group.rpcId);
    for (const open of group.candidates) open.candidacy.groups.delete(group);
  }
}
