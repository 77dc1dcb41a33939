import type { Exchange } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { OpenOperation } from "./open-operation.js";

/** Far more than run at once, so it covers every change that may have written between another's write and read. */
const RECENT_WRITERS = 128;

/** About what an exchange costs in memory apart from its bodies, in characters. */
const EXCHANGE_SIZE = 2_000;

function mayWrite({ intent }: Exchange): boolean {
  return intent !== "read";
}

/**
 * Remembers which changes of a run have written, so that an apply can be closed with what the others wrote. They may
 * still be open, which is why later stages cannot collect this themselves.
 */
export class OtherWrites {
  /** The first few changes of each type that wrote. */
  private readonly peers = new Map<string, Set<OpenOperation>>();
  /** The latest changes without a plan that wrote, oldest first. */
  private readonly recent = new Set<OpenOperation>();
  private keptCharacters = 0;

  /** Takes a change that has just been given a request, and has written. */
  add(open: OpenOperation): void {
    const peers = this.peers.get(open.type) ?? new Set();
    if (peers.size < LIMITS.peers && this.keptCharacters < LIMITS.keptCalls) this.peers.set(open.type, peers.add(open));
    if (open.state.change || this.recent.add(open).size <= RECENT_WRITERS) return;
    for (const oldest of this.recent) if (this.recent.delete(oldest)) break;
  }

  /** Keeps a closed change as a peer, unless it was a delete or the limit is reached. */
  closed(open: OpenOperation): void {
    const peers = this.peers.get(open.type);
    if (!peers?.has(open)) return;
    for (const { request, response } of open.exchanges)
      this.keptCharacters += EXCHANGE_SIZE + request.body.text.length + (response?.body.text.length ?? 0);
    if (open.state.action === "Delete" || this.keptCharacters > LIMITS.keptCalls) peers.delete(open);
  }

  ofPeers(open: OpenOperation): Exchange[][] {
    const peers = [...(this.peers.get(open.type) ?? [])];
    return peers.filter((peer) => peer !== open).map(({ exchanges }) => exchanges.filter(mayWrite));
  }

  toSamePaths(open: OpenOperation): Exchange[] {
    const paths = open.state.change ? [] : open.allExchanges.filter(mayWrite).map(({ request }) => request.path);
    const found: Exchange[] = [];
    for (const other of paths.length ? this.recent : []) {
      if (other === open) continue;
      for (const exchange of other.exchanges)
        if (mayWrite(exchange) && paths.includes(exchange.request.path)) found.push(exchange);
    }
    return found;
  }
}
