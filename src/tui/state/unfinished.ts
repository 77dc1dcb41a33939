import type { Listing } from "./listing.js";

/** Rows that stand in a list for work in flight, each until its final row comes. */
export class Unfinished<T extends object> {
  private readonly rows = new Map<string, T>();

  constructor(private readonly listing: Listing<T>) {}

  get listed(): Iterable<T> {
    return this.rows.values();
  }

  /** Lists a row, or brings the one of the same key up to date, and returns the one that is listed. */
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

  /** Takes out those whose final row never came. */
  clear(): void {
    for (const row of this.rows.values()) this.listing.remove(row);
    this.rows.clear();
  }
}
