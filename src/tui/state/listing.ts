import { countUpTo } from "../sorted.js";
import { Cursor } from "./cursor.js";

/** Rows that are filtered between two looks at the clock. */
const BATCH = 500;

type Order<T> = (one: T, other: T) => number;

/** A sorted list that grows while it is filtered and browsed. Filtering is done in slices, so keys never wait. */
export class Listing<T> {
  all: T[] = [];
  shown: T[] = [];
  readonly cursor = new Cursor();
  query = "";
  private words: string[] = [];
  private isWanted: (item: T) => boolean = () => true;
  /** Rows that the filter has yet to look at, the next one last. */
  private unfiltered: T[] = [];
  /** The row to select again if it passes a new filter. */
  private sought: T | undefined;
  /** Until the user moves, the first row stays selected whichever that is. */
  private isUntouched = true;

  constructor(
    private order: Order<T>,
    private readonly textOf: (item: T) => string,
  ) {}

  get selected(): T | undefined {
    return this.shown[this.cursor.index];
  }

  get isBusy(): boolean {
    return this.unfiltered.length > 0;
  }

  add(item: T): void {
    this.insert(this.all, item);
    if (!this.passes(item)) return;
    const at = this.insert(this.shown, item);
    if (!this.isUntouched && at <= this.cursor.index && this.shown.length > 1) this.cursor.index++;
  }

  remove(item: T): void {
    const at = this.shown.indexOf(item);
    for (const rows of [this.all, this.shown, this.unfiltered])
      if (rows.includes(item)) rows.splice(rows.indexOf(item), 1);
    this.cursor.move(at >= 0 && at < this.cursor.index ? -1 : 0, this.shown.length);
  }

  replace(items: T[], selected: T | undefined): void {
    this.all = items;
    this.refilter(selected);
  }

  move(rows: number): void {
    this.isUntouched = false;
    this.sought = undefined;
    this.cursor.move(rows, this.shown.length);
  }

  /** Keeps the rows that hold every word of `query`, in any case. */
  filter(query: string): void {
    this.query = query;
    this.words = query.toLowerCase().split(" ").filter(Boolean);
    this.refilter(this.selected);
  }

  restrict(isWanted: (item: T) => boolean): void {
    this.isWanted = isWanted;
    this.refilter(this.selected);
  }

  sort(order: Order<T>): void {
    this.order = order;
    this.all.sort(order);
    this.isUntouched = true;
    this.refilter(undefined);
  }

  /** Filters until the deadline. */
  work(deadline: number): void {
    do {
      for (const item of this.unfiltered.splice(-BATCH).reverse()) {
        if (!this.passes(item)) continue;
        const at = this.insert(this.shown, item);
        if (item === this.sought) this.cursor.index = at;
      }
    } while (this.isBusy && performance.now() < deadline);
  }

  private refilter(selected: T | undefined): void {
    this.sought = this.isUntouched ? undefined : selected;
    this.unfiltered = this.all.toReversed();
    this.shown = [];
    this.cursor.index = 0;
    this.work(0);
  }

  private passes(item: T): boolean {
    if (!this.isWanted(item)) return false;
    const text = this.words.length ? this.textOf(item).toLowerCase() : "";
    return this.words.every((word) => text.includes(word));
  }

  /** Rows come nearly in order, so few have to move. */
  private insert(rows: T[], item: T): number {
    const last = rows.at(-1);
    if (last === undefined || this.order(last, item) <= 0) return rows.push(item) - 1;
    const at = countUpTo(rows, (row) => this.order(row, item) <= 0);
    rows.splice(at, 0, item);
    return at;
  }
}
