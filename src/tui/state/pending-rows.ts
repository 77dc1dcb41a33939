import type { Listing } from "./listing.js";

/** Temporary rows for work in progress. Each stays in the list until its final row arrives. */
export class PendingRows<T extends object> {
  private readonly rows = new Map<string, T>();

  constructor(private readonly listing: Listing<T>) {}

  get listed(): Iterable<T> {
    return this.rows.values();
  }

  /** Adds a row, or updates the row with the same key, and returns the row that is in the list. */
  show(key: string, latest: T): T {
    const row = this.rows.get(key);
    if (row) this.listing.swap(row, Object.assign(row, latest));
    else this.listing.add(latest);
    this.rows.set(key, row ?? latest);
    return row ?? latest;
  }

  settle(key: string, final: T): void {
    const row = this.rows.get(key);
    if (row) this.listing.swap(row, final);
    else this.listing.add(final);
    this.rows.delete(key);
  }

  /** Removes the temporary rows whose final row never arrived. */
  clear(): void {
    for (const row of this.rows.values()) this.listing.remove(row);
    this.rows.clear();
  }
}
