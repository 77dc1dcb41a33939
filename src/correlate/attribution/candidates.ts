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

/** More holders of a value, or resources of a type, than this are a crowd: they are told apart by name or not at all. */
const MAX_CANDIDATES = 32;
const RECENT = 16;

const READING_RPCS = new Set(["ReadResource", "ReadDataSource"]);

/** Whether a plugin has the resources whose types start with `prefix`: `google-beta` has google's, and `awscc` not aws's. */
export function serves(plugin: string, prefix: string): boolean {
  return plugin === prefix || plugin.startsWith(`${prefix}-`);
}

/** Whether an operation can have sent a request, whatever the request holds. */
export function maySend(open: OpenOperation, { call }: Request): boolean {
  if (open.rpcId) return false;
  const { kind, address = "" } = open.state;
  if (!call.rpcId) return !call.provider || serves(call.provider, open.provider) || isUrn(address);
  return call.rpc === (kind === "apply" ? "ApplyResourceChange" : kind === "read" ? "ReadDataSource" : "ReadResource");
}

/** The owners that a request may have, found by their values so that it costs the same however many are open. */
export class CandidateIndex {
  readonly operations = new Set<OpenOperation>();
  private readonly holders = new Map<string, Set<Owner>>();
  /** Open operations that have not found their object yet, by type. */
  private readonly fresh = new Map<string, Set<OpenOperation>>();
  private recent: OpenOperation[] = [];
  /** Their values are worked out when first needed: where requests carry an RPC's id, most never are. */
  private readonly unread = new Set<OpenOperation>();
  private readonly unindexed = new Set<OpenOperation>();
  /** How many of the indexed operations are known by their labels. */
  private labelled = 0;

  add(open: OpenOperation): void {
    this.operations.add(open);
    this.unread.add(open);
    this.unindexed.add(open);
    this.fresh.set(open.type, (this.fresh.get(open.type) ?? new Set()).add(open));
    if (this.recent.push(open) > RECENT) this.recent.shift();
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

  /** The operation has found its object. */
  found(open: OpenOperation): void {
    const fresh = this.fresh.get(open.type);
    if (fresh?.delete(open) && !fresh.size) this.fresh.delete(open.type);
  }

  /** Gives an operation the values of its plan, or else the names in its address. */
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
    if (!change) open.candidacy.labels = labelsOf(address);
    return open;
  }

  addToken(owner: Owner, token: string, weight: number): void {
    if (!token || (owner.tokens.get(token) ?? 0) >= weight) return;
    owner.tokens.set(token, weight);
    if (!(owner instanceof OpenOperation && (owner.sealed || this.unindexed.has(owner)))) this.hold(owner, token);
  }

  /** Teaches an operation an id or a name of its object. */
  identify(open: OpenOperation, id: string): void {
    const segments = id.split(/[/:]/).slice(-2);
    this.addToken(open, id, segments.length > 1 ? Weight.path : Weight.identity);
    this.addToken(open, lastSegment(id), Weight.identity);
    // The segments before its parent's, such as a project, are all of its siblings' too, whose ids may not be known.
    const parent = segments.at(-2);
    if (!parent || open.type.includes(stemOf(parent))) return;
    this.addToken(open, parent, Weight.named);
    open.candidacy.parent = { name: parent, child: lastSegment(id) };
  }

  /** Marks the operation that a provider says it is about to write, or all that it may mean. */
  announce(kind: string, id: string | undefined, names: string[], line: number): void {
    const isOfKind = (type: string): boolean => typeWordsOf(type).join("").endsWith(stemOf(kind));
    const fits = (open: Owner): open is OpenOperation =>
      open instanceof OpenOperation && open.state.kind === "apply" && isOfKind(open.type);
    const known = id ? [id] : names;
    let named = [...this.ownersOfTokens(known)]
      .filter(fits)
      .filter((open) => known.some((token) => (open.tokens.get(token) ?? 0) >= Weight.identity));
    if (!named.length)
      named = [...this.fresh].flatMap(([type, fresh]) => (isOfKind(type) ? [...fresh] : [])).filter(fits);
    const [open] = named;
    for (const other of named.slice(0, MAX_CANDIDATES)) other.candidacy.announcedAt = line;
    if (open && named.length === 1 && id && !open.state.objectId) {
      open.setObjectId(id);
      this.identify(open, id);
    }
  }

  /** The operations that an RPC may be for: those of its type that have had none. */
  poolOfRpc(facts: RequestFacts): OpenOperation[] {
    const { request } = facts;
    const { rpc = "", resourceType = "" } = request.call;
    const fresh = rpc === "ApplyResourceChange" || READING_RPCS.has(rpc) ? this.fresh.get(resourceType) : undefined;
    facts.hasTooManyCandidates = (fresh?.size ?? 0) > MAX_CANDIDATES;
    const pool = facts.hasTooManyCandidates ? this.ownersMatching(facts) : (fresh ?? []);
    return [...pool].filter(
      (open): open is OpenOperation =>
        open instanceof OpenOperation && open.type === resourceType && maySend(open, request),
    );
  }

  /** The one change whose object, or long-running operation, a read asks for by name. Most reads of an apply are such. */
  readerOf(request: Request): OpenOperation | undefined {
    const [collection = "", name = ""] = segmentsOf(request.path).slice(-2);
    const [open, ...others] = [...this.ownersOfTokens([name])].filter(
      ({ tokens }) => (tokens.get(name) ?? 0) >= Weight.identity,
    );
    if (!(open instanceof OpenOperation) || others.length || !open.wrote || open.ended || request.call.action)
      return undefined;
    if (!maySend(open, request) || [...this.fresh.keys()].some((type) => isPartOfParent(type, request)))
      return undefined;
    return isPoll({ request }) || typeWordsOf(open.type).at(-1) === stemOf(collection) ? open : undefined;
  }

  /** Those that share a rare value with a request, that have started lately, or that are of its kind and have sent nothing. */
  poolOf(facts: RequestFacts): Owner[] {
    const pool = this.ownersMatching(facts);
    for (const open of this.recent) if (!open.sealed) pool.add(open);
    for (const [type, fresh] of this.fresh) {
      if (!facts.affinityOf(type)) continue;
      if (fresh.size > MAX_CANDIDATES) facts.hasTooManyCandidates = true;
      else for (const open of fresh) pool.add(open);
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
      const holders = this.holders.get(token);
      if (holders && holders.size <= MAX_CANDIDATES) for (const holder of holders) found.add(holder);
    }
    return found;
  }

  private hold(owner: Owner, token: string): void {
    const holders = this.holders.get(token);
    if (holders) holders.add(owner);
    else this.holders.set(token, new Set([owner]));
  }

  private release(owner: Owner, token: string): void {
    const holders = this.holders.get(token);
    if (holders?.delete(owner) && !holders.size) this.holders.delete(token);
  }
}
