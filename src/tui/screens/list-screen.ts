import type { Position } from "../../model/position.js";
import { wrap } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import { highlighted } from "../../report/search/highlight.js";
import type { Exploration } from "../data/exploration.js";
import {
  type Area,
  areaContains,
  type Box,
  type Ink,
  type Link,
  type Pane,
  plain,
  selectedRow,
  titleRule,
} from "../frame.js";
import { ListCursor } from "../state/cursor.js";
import type { Listing } from "../state/listing.js";
import type { Screen } from "./screen.js";

export interface Arrangement {
  list: Area;
  panes: [Pane, Area][];
}

/** A list, and panes that describe its selected row. `focus` is 0 for the list, and 1 or more for a pane. */
export abstract class ListScreen<T> implements Screen {
  abstract readonly name: string;
  focus = 0;
  /** The focused part fills the screen. */
  isZoomed = false;
  /** Whether routine headers are shown. */
  protected showsRoutine = false;
  private panes: Pane[] = [];
  private cursors = new Map<string, ListCursor>();
  private described: T | undefined;
  /** Where the rows of the list and of each pane were last drawn. */
  private areas: (Area | undefined)[] = [];

  constructor(
    protected readonly data: Exploration,
    readonly listing: Listing<T>,
  ) {}

  /** Lays out the list and the panes. With `whole`, each pane's content is as wide as the whole area, for zooming. */
  protected abstract arrange(item: T, area: Area, ink: Ink, whole: boolean): Arrangement;
  protected abstract title(): string;
  protected abstract row(item: T, width: number, ink: Ink): string;
  protected abstract emptyMessage(): string;
  /** The text to copy for a row of the list. */
  protected abstract textOf(item: T): string;
  abstract positionOf(item: T): Position | undefined;
  abstract addressOf(item: T): string | undefined;

  protected heading(_width: number): string | undefined {
    return undefined;
  }

  /** The number of lines per row. The second line comes from `note`. */
  protected get rowHeight(): 1 | 2 {
    return 1;
  }

  protected note(_item: T, _width: number, _ink: Ink): string {
    return "";
  }

  /** The lines that the whole list would take. */
  protected get listHeight(): number {
    return this.listing.shown.length * this.rowHeight;
  }

  get count(): number {
    return this.listing.shown.length;
  }

  get isBusy(): boolean {
    return this.listing.isBusy;
  }

  get page(): number {
    return Math.ceil((this.areas[this.focus]?.height ?? 1) / (this.focus ? 1 : this.rowHeight));
  }

  move(rows: number): void {
    const pane = this.panes[this.focus - 1];
    if (pane) this.cursorOf(pane).move(rows, pane.rows.length);
    else this.listing.move(rows);
  }

  sideways(step: 1 | -1): void {
    this.listing.move(0);
    this.focus = Math.max(0, Math.min(this.focus + step, this.panes.length));
  }

  /** Handles Enter. From the list it focuses the first pane, and in a pane it returns the link to follow. */
  open(): Link | undefined {
    const pane = this.panes[this.focus - 1];
    if (pane) return pane.rows[this.cursorOf(pane).index]?.link ?? pane.link;
    this.sideways(1);
    return undefined;
  }

  /** Selects a row, and focuses its first pane. */
  show(item: T): void {
    this.listing.select(item);
    this.isZoomed = false;
    this.focus = 1;
  }

  search(text: string): void {
    this.listing.filter(text);
    this.focus = 0;
    this.cursors = new Map();
  }

  /** Moves to the next match in the panes or, after the last match, to the list's next row. */
  nextMatch(step: 1 | -1): void {
    const matches = this.panes.flatMap((pane, index) =>
      pane.rows.flatMap(({ isMatch }, row) => (isMatch ? [{ pane, focus: index + 1, row }] : [])),
    );
    const next = (step > 0 ? matches : matches.reverse()).find(
      ({ pane, focus, row }) => (focus - this.focus || row - this.cursorOf(pane).index) * step > 0,
    );
    if (next) this.cursorOf(next.pane).jump(next.row);
    else if (!this.listing.query.isEmpty) this.listing.move(step > 0 || !this.focus ? step : 0);
    this.focus = next?.focus ?? 0;
  }

  selection(whole: boolean): string | undefined {
    const { selected } = this.listing;
    const pane = this.panes[this.focus - 1];
    if (!pane) return selected === undefined ? undefined : this.textOf(selected);
    if (whole) return pane.whole ?? pane.rows.map(({ text }) => plain(text).trimEnd()).join("\n");
    const row = pane.rows[this.cursorOf(pane).index];
    return row && (row.whole ?? plain(row.text)).trim();
  }

  toggleZoom(): void {
    this.isZoomed = !this.isZoomed;
  }

  toggleRoutine(): void {
    this.showsRoutine = !this.showsRoutine;
  }

  point(x: number, y: number, select: boolean): boolean {
    const focus = this.areas.findIndex((area) => area && areaContains(area, x, y));
    if (focus < 0) return false;
    const pane = this.panes[focus - 1];
    const wasFocused = focus === this.focus;
    const cursor = pane ? this.cursorOf(pane) : this.listing.cursor;
    const row = Math.floor((y - (this.areas[focus]?.top ?? 0)) / (pane ? 1 : this.rowHeight));
    const distance = cursor.top + row - cursor.index;
    this.focus = focus;
    if (select) this.move(distance);
    return wasFocused && distance === 0;
  }

  goBack(): void {
    if (this.isZoomed) this.isZoomed = false;
    else if (this.focus) this.focus = 0;
    else if (this.listing.query.text) this.search("");
  }

  work(deadline: number): void {
    this.listing.work(deadline);
  }

  draw(area: Area, ink: Ink): Box[] {
    const item = this.listing.selected;
    if (item !== this.described) this.cursors = new Map();
    this.described = item;
    const { list, panes } =
      item === undefined ? { list: area, panes: [] } : this.arrange(item, area, ink, this.isZoomed);
    this.panes = panes.map(([pane]) => pane);
    for (const pane of this.panes) if (!pane.isSearched) this.markMatches(pane, ink);
    this.focus = Math.min(this.focus, panes.length);
    this.areas = [];
    const zoomed = this.isZoomed ? this.focus : undefined;
    const boxes = panes.flatMap(([pane, own], index) =>
      (zoomed ?? index + 1) === index + 1 ? this.paneBox(pane, zoomed ? area : own, index + 1, ink) : [],
    );
    return zoomed ? boxes : [this.listBox(zoomed === 0 ? area : list, ink), ...boxes];
  }

  private markMatches({ rows }: Pane, ink: Ink): void {
    for (const row of this.listing.query.wanted.length ? rows : []) {
      const text = highlighted(row.text, this.listing.query.wanted, ink.mark);
      Object.assign(row, { text, isMatch: text !== row.text });
    }
  }

  private cursorOf({ title, rows, start = 0, centred }: Pane): ListCursor {
    let cursor = this.cursors.get(title);
    if (!cursor) {
      cursor = new ListCursor();
      const match = rows.findIndex(({ isMatch }) => isMatch);
      if (match >= 0 || centred) cursor.jump(match >= 0 ? match : start);
      else cursor.index = start;
      this.cursors.set(title, cursor);
    }
    return cursor;
  }

  private listLines(index: number, width: number, ink: Ink): string[] {
    const { shown, cursor, query } = this.listing;
    const item = shown[index] as T;
    const text = this.row(item, width - 2, ink);
    const selected = (): string =>
      this.focus ? ink.cyan("›") + ink.bold(plain(text)) : selectedRow(` ${text}`, width, ink);
    const terms = query.wanted.filter(({ field }) => field === undefined);
    const line = highlighted(index === cursor.index ? selected() : ` ${text}`, terms, ink.mark);
    return this.rowHeight === 1 ? [line] : [line, `       ${this.note(item, width - 8, ink)}`];
  }

  private listBox(area: Area, ink: Ink): Box {
    const { shown, cursor, query, isBusy } = this.listing;
    const heading = shown.length ? this.heading(area.width - 2) : undefined;
    const title = query.isEmpty ? this.title() : `${this.name} matching ${printable(query.text)}`;
    const skipped = heading === undefined ? 1 : 2;
    const indexes = cursor.window(shown.length, Math.floor((area.height - skipped) / this.rowHeight));
    this.areas[0] = { ...area, top: area.top + skipped, height: area.height - skipped };
    const place = [isBusy && "searching…", shown.length && `${cursor.index + 1}/${shown.length}`].filter(Boolean);
    const unmatched = isBusy ? "" : "Nothing matches. Press Esc to clear the search.";
    const why = !query.isEmpty ? unmatched : this.data.report ? this.emptyMessage() : "None so far.";
    return {
      ...area,
      lines: [
        titleRule(title, place.join(" "), area.width, !this.focus, ink),
        ...(heading === undefined ? [] : [ink.dim(` ${heading}`)]),
        ...indexes.flatMap((index) => this.listLines(index, area.width, ink)),
        ...(shown.length ? [] : wrap(why, area.width - 2).map((line) => ` ${line}`)),
      ],
    };
  }

  private paneBox(pane: Pane, area: Area, focus: number, ink: Ink): Box {
    const cursor = this.cursorOf(pane);
    const isFocused = focus === this.focus;
    const heading = pane.heading === undefined ? [] : [ink.dim(` ${pane.heading}`)];
    const skipped = 1 + heading.length;
    const lines = cursor.window(pane.rows.length, area.height - skipped).map((index) => {
      const { text, isMatch } = pane.rows[index] ?? { text: "" };
      if (!isFocused || index !== cursor.index) return ` ${text}`;
      return highlighted(selectedRow(` ${text}`, area.width, ink), isMatch ? this.listing.query.wanted : [], ink.mark);
    });
    this.areas[focus] = { ...area, top: area.top + skipped, height: area.height - skipped };
    const more = `${cursor.top ? "↑" : ""}${cursor.top + lines.length < pane.rows.length ? "↓" : ""}`;
    return { ...area, lines: [titleRule(pane.title, more, area.width, isFocused, ink), ...heading, ...lines] };
  }
}
