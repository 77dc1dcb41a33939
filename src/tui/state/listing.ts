import { Query } from "../../report/search/query.js";
import { countUpTo } from "../sorted.js";
import { ListCursor } from "./cursor.js";

export type RowComparator<T> = (one: T, other: T) => number;

/** How a list is searched. It must use only redacted text. */
export interface RowSearch<T> {
  /** The field prefixes allowed in a query, such as `status` in `status:404`. */
  fields?: readonly string[];
  matches(item: T, query: Query): boolean;
}

export function searchingLines<T>(linesOf: (item: T) => string[]): RowSearch<T> {
  return {
    matches(item, query) {
      const lines = linesOf(item);
      return query.holds((term) => lines.some((line) => term.isIn(line)));
    },
  };
}

/**
 * A sorted list that can grow while it is searched and browsed. Searches run in time slices, to keep the UI responsive.
 */
export class Listing<T> {
  all: T[] = [];
  shown: T[] = [];
  readonly cursor = new ListCursor();
  query = new Query();
  private isWanted: (item: T) => boolean = () => true;
  /** The rows that the filter has not checked yet, in reverse order. */
  private unfiltered: T[] = [];
  /** The row to select again if it passes a new filter. */
  private sought: T | undefined;
  /** Until the user moves the cursor, the top row stays selected, even as rows are inserted above it. */
  private isUntouched = true;

  constructor(
    private order: RowComparator<T>,
    private readonly search: RowSearch<T>,
  ) {}

  get selected(): T | undefined {
    return this.shown[this.cursor.index];
  }

  get isBusy(): boolean {
    return this.unfiltered.length > 0;
  }

  add(item: T): void {
    this.insert(this.all, item);
    if (this.query.isEmpty) this.admit(item);
    else this.unfiltered.push(item);
  }

  remove(item: T): void {
    const at = this.shown.lastIndexOf(item);
    for (const rows of [this.all, this.shown, this.unfiltered]) {
      const own = rows.lastIndexOf(item);
      if (own >= 0) rows.splice(own, 1);
    }
    this.cursor.move(at >= 0 && at < this.cursor.index ? -1 : 0, this.shown.length);
  }

  /** Replaces a row with another, or with an updated version of itself. The selection follows the row. */
  swap(item: T, successor: T): void {
    if (!this.isUntouched && (this.sought ?? this.selected) === item) this.sought = successor;
    this.remove(item);
    this.add(successor);
  }

  replace(items: T[], selected: T | undefined): void {
    this.all = items.sort(this.order);
    this.refilter(selected);
  }

  move(rows: number): void {
    this.isUntouched = false;
    this.sought = undefined;
    this.cursor.move(rows, this.shown.length);
  }

  /** Selects a row, and clears the search if that hides the row. */
  select(item: T): void {
    this.isUntouched = false;
    if (!this.shown.includes(item)) this.filter("");
    this.sought = undefined;
    this.cursor.jump(Math.max(0, this.shown.indexOf(item)));
  }

  filter(text: string): void {
    this.query = new Query(text, this.search.fields);
    this.refilter(this.sought ?? this.selected);
  }

  restrict(isWanted: (item: T) => boolean): void {
    this.isWanted = isWanted;
    this.refilter(this.selected);
  }

  sort(order: RowComparator<T>): void {
    this.order = order;
    this.all.sort(order);
    this.isUntouched = true;
    this.refilter(undefined);
  }

  /** Filters until the deadline. */
  work(deadline: number): void {
    while (this.isBusy && performance.now() < deadline) this.admit(this.unfiltered.pop() as T);
  }

  private refilter(selected: T | undefined): void {
    this.sought = this.isUntouched ? undefined : selected;
    this.unfiltered = this.query.isEmpty ? [] : this.all.toReversed();
    this.shown = this.query.isEmpty ? this.all.filter(this.isWanted) : [];
    this.cursor.index = this.sought === undefined ? 0 : Math.max(0, this.shown.indexOf(this.sought));
  }

  private admit(item: T): void {
    if (!this.isWanted(item) || !(this.query.isEmpty || this.search.matches(item, this.query))) return;
    const at = this.insert(this.shown, item);
    if (item === this.sought) this.cursor.index = at;
    else if (!this.isUntouched && at <= this.cursor.index && this.shown.length > 1) this.cursor.index++;
  }

  /** Inserts in sorted order. Rows arrive almost sorted, so few have to move. */
  private insert(rows: T[], item: T): number {
    const last = rows.at(-1);
    if (last === undefined || this.order(last, item) <= 0) return rows.push(item) - 1;
    const at = countUpTo(rows, (row) => this.order(row, item) <= 0);
    rows.splice(at, 0, item);
    return at;
  }
}
