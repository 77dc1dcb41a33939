import { partsOf } from "../../model/address.js";
import type { Exchange } from "../../model/exchange.js";
import type { Operation } from "../../model/operation.js";

const MOST_CHARACTERS = 8_000_000;

/**
 * What a run's other requests show of a resource and its type. Some attributes live in the state alone, so an update
 * that writes nothing is at fault only if its attribute is known to be on the wire.
 */
export class WireMemory {
  private readonly refreshes = new Map<string, Exchange[]>();
  private size = 0;
  /** The exchanges of one resource of each type that was written. */
  private readonly siblings = new Map<string, Exchange[]>();

  rememberRefresh({ address = "", exchanges }: Operation): void {
    const reads = exchanges.slice(0, 3);
    this.size += reads.reduce((sum, { response }) => sum + 2000 + (response?.body.text.length ?? 0), 0);
    if (reads.length && this.size < MOST_CHARACTERS) this.refreshes.set(address, reads);
  }

  rememberWriter({ address = "", exchanges }: Operation): void {
    this.siblings.set(partsOf(address).type, exchanges);
  }

  refreshOf({ address = "" }: Operation): Exchange[] {
    return this.refreshes.get(address) ?? [];
  }

  siblingWritesOf({ address = "" }: Operation): Exchange[] {
    return this.siblings.get(partsOf(address).type) ?? [];
  }
}
