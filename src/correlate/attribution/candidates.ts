import { isPoll } from "../../api/conventions/long-running.js";
import { identityIn, typeWordsOf } from "../../api/identity.js";
import { isUrn } from "../../model/address.js";
import type { Request } from "../../model/exchange.js";
import { valueAt } from "../../model/path.js";
import { lastSegment } from "../../model/text.js";
import { forEachLeaf, isDistinctive } from "../../model/value.js";
import { stemOf } from "../../model/words.js";
import { OpenOperation } from "../open-operation.js";
import { isPartOfParent } from "./affinity.js";
import type { RequestFacts } from "./request-facts.js";
import type { Owner } from "./request-group.js";
import { addLeaf, labelsOf, segmentsOf, Weight } from "./tokens.js";

/** Above this many candidates, match only by id or name. */
const MAX_CANDIDATES = 32;
const RECENT_OWNERS = 16;

const READING_RPCS = new Set(["ReadResource", "ReadDataSource"]);

/**
 * Whether a plugin provides the types that start with `prefix`. `google-beta` provides `google`, but `awscc` does not
 * provide `aws`.
 */
export function serves(plugin: string, prefix: string): boolean {
  return plugin === prefix || plugin.startsWith(`${prefix}-`);
}

/** Whether an operation can have sent a request, judging by provider and RPC alone. */
export function maySend(open: OpenOperation, { call }: Request): boolean {
  if (open.rpcId) return false;
  const { kind, address = "" } = open.state;
  if (!call.rpcId) return !call.provider || serves(call.provider, open.provider) || isUrn(address);
  return call.rpc === (kind === "apply" ? "ApplyResourceChange" : kind === "read" ? "ReadDataSource" : "ReadResource");
}

/**
 * Finds the possible owners of a request by the values in it, at a cost that does not grow with the number of open
 * operations.
 */
export class CandidateIndex {
  readonly operations = new Set<OpenOperation>();
  private readonly owners = new Map<string, Set<Owner>>();
  /** By type, the open operations that have no identifying request yet. */
  private readonly unidentified = new Map<string, Set<OpenOperation>>();
  private recent: OpenOperation[] = [];
  /** Operations whose tokens have not been computed. If requests carry an RPC's id, most never need them. */
  private readonly unread = new Set<OpenOperation>();
  private readonly unindexed = new Set<OpenOperation>();
  /** How many indexed operations have labels, because they have no plan. */
  private labelled = 0;

  add(open: OpenOperation): void {
    this.operations.add(open);
    this.unread.add(open);
    this.unindexed.add(open);
    this.unidentified.set(open.type, (this.unidentified.get(open.type) ?? new Set()).add(open));
    if (this.recent.push(open) > RECENT_OWNERS) this.recent.shift();
  }

  remove(owner: Owner): void {
    if (owner instanceof OpenOperation) {
      this.operations.delete(owner);
      this.found(owner);
      if (owner.candidacy.groups.size) this.read(owner);
      this.unread.delete(owner);
      if (this.unindexed.delete(owner)) return;
      for (const label of owner.candidacy.labels) this.release(owner, label);
      if (owner.candidacy.labels.length) this.labelled--;
    }
    for (const token of owner.tokens.keys()) this.release(owner, token);
  }

  /** The operation has a request that identifies its object, so it is no longer a candidate by its type alone. */
  found(open: OpenOperation): void {
    const unidentified = this.unidentified.get(open.type);
    if (unidentified?.delete(open) && !unidentified.size) this.unidentified.delete(open.type);
  }

  /** Computes an operation's tokens from its plan or, without one, from the names in its address. */
  read(open: OpenOperation): OpenOperation {
    if (!this.unread.delete(open)) return open;
    const { address = "", change, action } = open.state;
    for (const state of change ? [change.planned, ...(action === "Create" ? [] : [change.prior])] : []) {
      for (const name of identityIn(address, state)) this.identify(open, name);
      forEachLeaf(state, (leaf, name) =>
        addLeaf(open.tokens, leaf, name, isDistinctive(leaf) ? Weight.named : Weight.value, Weight.named),
      );
    }
    const id = open.candidacy.prior && valueAt(open.candidacy.prior, ["id"]);
    if (typeof id === "string") this.identify(open, id);
    for (const name of identityIn(address, open.candidacy.prior ?? null)) this.identify(open, name);
    // The instances of a module may differ only in values that the plan does not know yet, such as their bucket.
    if (!change || /^module\.[^.]*\["/.test(address)) open.candidacy.labels = labelsOf(address);
    return open;
  }

  addToken(owner: Owner, token: string, weight: number): void {
    if (!token || (owner.tokens.get(token) ?? 0) >= weight) return;
    owner.tokens.set(token, weight);
    if (!(owner instanceof OpenOperation && (owner.sealed || this.unindexed.has(owner)))) this.hold(owner, token);
  }

  /** Records an id or a name of an operation's object. */
  identify(open: OpenOperation, id: string): void {
    const segments = id.split(/[/:]/).slice(-2);
    this.addToken(open, id, segments.length > 1 ? Weight.path : Weight.identity);
    this.addToken(open, lastSegment(id), Weight.identity);
    // Only the direct parent is used. Earlier segments, such as a project, are shared with resources whose ids are not
    // known yet.
    const parent = segments.at(-2);
    if (!parent || open.type.includes(stemOf(parent))) return;
    this.addToken(open, parent, Weight.named);
    open.candidacy.parent = { name: parent, child: lastSegment(id) };
  }

  /** Marks the operation that a provider says it is about to write. If several fit, all are marked. */
  announce(kind: string, id: string | undefined, names: string[], line: number): void {
    const isOfKind = (type: string): boolean => typeWordsOf(type).join("").endsWith(stemOf(kind));
    const fits = (open: Owner): open is OpenOperation =>
      open instanceof OpenOperation &&
      open.state.kind === "apply" &&
      (isOfKind(open.type) || (!!id && open.state.objectId === id));
    const known = id ? [id] : names;
    let named = [...this.ownersOfTokens(known)]
      .filter(fits)
      .filter((open) => known.some((token) => (open.tokens.get(token) ?? 0) >= Weight.identity));
    if (!named.length)
      named = [...this.unidentified]
        .flatMap(([type, unidentified]) => (isOfKind(type) ? [...unidentified] : []))
        .filter(fits);
    const [open] = named;
    for (const other of named.slice(0, MAX_CANDIDATES)) other.candidacy.announcedAt = line;
    if (open && named.length === 1 && id && !open.state.objectId) {
      open.setObjectId(id);
      this.identify(open, id);
    }
  }

  /** The candidates for a new RPC: the operations of its type that have had none. */
  poolOfRpc(facts: RequestFacts): OpenOperation[] {
    const { request } = facts;
    const { rpc = "", resourceType = "" } = request.call;
    const unidentified =
      rpc === "ApplyResourceChange" || READING_RPCS.has(rpc) ? this.unidentified.get(resourceType) : undefined;
    facts.hasTooManyCandidates = (unidentified?.size ?? 0) > MAX_CANDIDATES;
    const pool = facts.hasTooManyCandidates ? this.ownersMatching(facts) : (unidentified ?? []);
    return [...pool].filter(
      (open): open is OpenOperation =>
        open instanceof OpenOperation && open.type === resourceType && maySend(open, request),
    );
  }

  /**
   * The one change whose object or long-running operation this read names. This shortcut settles most reads of an
   * apply.
   */
  readerOf(request: Request): OpenOperation | undefined {
    const [collection = "", name = ""] = segmentsOf(request.path).slice(-2);
    const [open, ...others] = [...this.ownersOfTokens([name])].filter(
      ({ tokens }) => (tokens.get(name) ?? 0) >= Weight.identity,
    );
    if (!(open instanceof OpenOperation) || others.length || !open.wrote || open.ended || request.call.action)
      return undefined;
    if (!maySend(open, request) || [...this.unidentified.keys()].some((type) => isPartOfParent(type, request)))
      return undefined;
    return isPoll({ request }) || typeWordsOf(open.type).at(-1) === stemOf(collection) ? open : undefined;
  }

  /**
   * The candidates for a request: owners that share a rare value with it, started recently, or fit its type and have
   * sent nothing.
   */
  poolOf(facts: RequestFacts): Owner[] {
    const pool = this.ownersMatching(facts);
    for (const open of this.recent) if (!open.sealed) pool.add(open);
    for (const [type, unidentified] of this.unidentified) {
      if (!facts.affinityOf(type)) continue;
      if (unidentified.size > MAX_CANDIDATES) facts.hasTooManyCandidates = true;
      else for (const open of unidentified) pool.add(open);
    }
    return [...pool].filter((owner) => !(owner instanceof OpenOperation) || maySend(owner, facts.request));
  }

  private ownersMatching(facts: RequestFacts): Set<Owner> {
    const found = this.ownersOfTokens(facts.tokens.keys());
    return this.labelled ? this.ownersOfTokens(facts.wordRuns.keys(), found) : found;
  }

  private ownersOfTokens(tokens: Iterable<string>, found = new Set<Owner>()): Set<Owner> {
    for (const open of this.unindexed) {
      for (const token of this.read(open).tokens.keys()) if (!token.startsWith("=")) this.hold(open, token);
      for (const label of open.candidacy.labels) this.hold(open, label);
      if (open.candidacy.labels.length) this.labelled++;
    }
    this.unindexed.clear();
    for (const token of tokens) {
      const owners = this.owners.get(token);
      if (owners && owners.size <= MAX_CANDIDATES) for (const owner of owners) found.add(owner);
    }
    return found;
  }

  private hold(owner: Owner, token: string): void {
    const owners = this.owners.get(token);
    if (owners) owners.add(owner);
    else this.owners.set(token, new Set([owner]));
  }

  private release(owner: Owner, token: string): void {
    const owners = this.owners.get(token);
    if (owners?.delete(owner) && !owners.size) this.owners.delete(token);
  }
}
