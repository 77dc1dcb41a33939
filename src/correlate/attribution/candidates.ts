import { lastSegment } from "../../model/text.js";
import { forEachLeaf } from "../../model/value.js";
import { stemOf } from "../../model/words.js";
import { identityIn, typeWordsOf } from "../identity.js";
import { OpenOperation, type Owner } from "./owner.js";
import { addLabel, addLeaf, addToken, type Tokens, Weight } from "./tokens.js";

/** A value that more owners than this share tells them apart no better than none. */
const MOST_HOLDERS = 24;
const MOST_FRESH = 128;
const RECENT = 16;

/** The owners that a request may belong to, found by their values so that it costs the same however many are open. */
export class CandidateIndex {
  private readonly holders = new Map<string, Set<Owner>>();
  /** Open operations that have not found their object yet, by type. */
  private readonly fresh = new Map<string, Set<OpenOperation>>();
  private recent: OpenOperation[] = [];
  /** Their values are worked out when first needed: where requests carry an RPC's id, most never are. */
  private readonly unread = new Set<OpenOperation>();
  private readonly unindexed = new Set<OpenOperation>();
  private announcements = 0;
  private readonly operations = new Set<OpenOperation>();

  get isEmpty(): boolean {
    return this.operations.size === 0;
  }

  add(open: OpenOperation): void {
    this.operations.add(open);
    this.unread.add(open);
    this.unindexed.add(open);
    const fresh = this.fresh.get(open.parts.type) ?? new Set();
    this.fresh.set(open.parts.type, fresh.add(open));
    if (fresh.size > MOST_FRESH) for (const oldest of fresh) if (fresh.delete(oldest)) break;
    if (this.recent.push(open) > RECENT) this.recent.shift();
  }

  remove(owner: Owner): void {
    if (owner instanceof OpenOperation) {
      this.operations.delete(owner);
      this.found(owner);
      this.unread.delete(owner);
      this.recent = this.recent.filter((other) => other !== owner);
      if (this.unindexed.delete(owner)) return;
    }
    for (const token of owner.tokens.keys()) {
      const holders = this.holders.get(token);
      if (holders?.delete(owner) && !holders.size) this.holders.delete(token);
    }
  }

  /** The operation has found its object. */
  found(open: OpenOperation): void {
    const fresh = this.fresh.get(open.parts.type);
    if (fresh?.delete(open) && !fresh.size) this.fresh.delete(open.parts.type);
  }

  freshOf(type: string): Iterable<OpenOperation> {
    return this.fresh.get(type) ?? [];
  }

  /** Gives an operation the values of its plan and its address. */
  read(open: OpenOperation): OpenOperation {
    if (!this.unread.delete(open)) return open;
    const { address = "", change, action } = open.operation;
    const states = change && action !== "Read" ? [change.planned, ...(action === "Create" ? [] : [change.prior])] : [];
    for (const state of states) {
      for (const name of identityIn(address, state)) this.identify(open, name);
      forEachLeaf(state, (leaf, name) => addLeaf(open.tokens, leaf, name, Weight.value, Weight.named));
    }
    addToken(open.tokens, open.parts.key ?? "", Weight.named);
    addToken(open.tokens, open.parts.name, Weight.value);
    if (!change) for (const label of [open.parts.name, open.parts.key ?? ""]) addLabel(open.tokens, label);
    return open;
  }

  teach(owner: Owner, token: string, weight: number): void {
    if (!token || (owner.tokens.get(token) ?? 0) >= weight) return;
    owner.tokens.set(token, weight);
    if (!(owner instanceof OpenOperation && this.unindexed.has(owner))) this.hold(owner, token);
  }

  /** Teaches an operation an id or a name of its object. */
  identify(open: OpenOperation, id: string): void {
    const segments = id.split(/[/:]/, 20);
    this.teach(open, id, segments.length > 1 ? Weight.path : Weight.identity);
    this.teach(open, lastSegment(id), Weight.identity);
    for (const segment of segments) this.teach(open, segment, Weight.value);
  }

  /** Marks the operation that a provider says it is about to write, if only one fits. */
  announce(kind: string, id: string | undefined, names: string[]): void {
    const ofKind = (open: Owner): open is OpenOperation =>
      open instanceof OpenOperation && !open.ended && typeWordsOf(open.parts.type).join("").endsWith(stemOf(kind));
    const known = id ? [id] : names;
    let named = [...this.holdersOf(known)].filter(ofKind);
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

  /** Those that share a rare value with a request, and those that have started lately or sent nothing yet. */
  poolFor(tokens: Tokens): Set<Owner> {
    const pool = this.holdersOf(tokens.keys());
    for (const open of this.recent) pool.add(open);
    for (const fresh of this.fresh.values()) for (const open of fresh) pool.add(open);
    return pool;
  }

  private holdersOf(tokens: Iterable<string>): Set<Owner> {
    for (const open of this.unindexed) {
      for (const token of this.read(open).tokens.keys()) if (!token.includes("=")) this.hold(open, token);
    }
    this.unindexed.clear();
    const found = new Set<Owner>();
    for (const token of tokens) {
      const holders = this.holders.get(token);
      if (holders && holders.size <= MOST_HOLDERS) for (const holder of holders) found.add(holder);
    }
    return found;
  }

  private hold(owner: Owner, token: string): void {
    const holders = this.holders.get(token);
    if (holders) holders.add(owner);
    else this.holders.set(token, new Set([owner]));
  }
}
