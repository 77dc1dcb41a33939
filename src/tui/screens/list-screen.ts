import type { Position } from "../../model/position.js";
import { wrap } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import type { Exploration } from "../data/exploration.js";
import { type Area, type Box, holds, type Ink, type Pane, plain, selectedRow, titleRule } from "../frame.js";
import { Cursor } from "../state/cursor.js";
import type { Listing } from "../state/listing.js";
import type { Screen } from "./screen.js";

export interface Arrangement {
  list: Area;
  panes: [Pane, Area][];
}

/** A list, and panes that describe its selected row. The focus is on the list at 0, and on a pane from 1. */
export abstract class ListScreen<T> implements Screen {
  abstract readonly name: string;
  focus = 0;
  /** The focused part fills the screen. */
  isZoomed = false;
  private panes: Pane[] = [];
  private cursors = new Map<string, Cursor>();
  private described: T | undefined;
  /** Where the rows of the list and of each pane were last drawn. */
  private areas: (Area | undefined)[] = [];

  constructor(
    protected readonly data: Exploration,
    readonly listing: Listing<T>,
  ) {}

  /** Where the list and the panes go. With `whole`, the panes are each to be as wide as the area. */
  protected abstract arrange(item: T, area: Area, ink: Ink, whole: boolean): Arrangement;
  protected abstract title(): string;
  protected abstract row(item: T, width: number, ink: Ink): string;
  protected abstract whyEmpty(): string;
  abstract positionOf(item: T): Position | undefined;
  abstract addressOf(item: T): string | undefined;

  protected heading(_width: number): string | undefined {
    return undefined;
  }

  get count(): number {
    return this.listing.shown.length;
  }

  get isBusy(): boolean {
    return this.listing.isBusy;
  }

  get page(): number {
    return this.areas[this.focus]?.height ?? 1;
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

  /** Enter goes from the list into the first pane, and from there to the position that it returns. */
  open(): Position | undefined {
    const pane = this.panes[this.focus - 1];
    if (pane) return pane.rows[this.cursorOf(pane).index]?.link ?? pane.link;
    this.sideways(1);
    return undefined;
  }

  point(x: number, y: number, select: boolean): boolean {
    const focus = this.areas.findIndex((area) => area && holds(area, x, y));
    if (focus < 0) return false;
    const pane = this.panes[focus - 1];
    const wasFocused = focus === this.focus;
    const cursor = pane ? this.cursorOf(pane) : this.listing.cursor;
    const distance = cursor.top + y - (this.areas[focus]?.top ?? 0) - cursor.index;
    this.focus = focus;
    if (select) this.move(distance);
    return wasFocused && distance === 0;
  }

  retreat(): void {
    if (this.isZoomed) this.isZoomed = false;
    else if (this.focus) this.focus = 0;
    else if (this.listing.query) this.listing.filter("");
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
    this.focus = Math.min(this.focus, panes.length);
    this.areas = [];
    const zoomed = this.isZoomed ? this.focus : undefined;
    const boxes = panes.flatMap(([pane, own], index) =>
      (zoomed ?? index + 1) === index + 1 ? this.paneBox(pane, zoomed ? area : own, index + 1, ink) : [],
    );
    return zoomed ? boxes : [this.listBox(zoomed === 0 ? area : list, ink), ...boxes];
  }

  private cursorOf({ title, start = 0, centred }: Pane): Cursor {
    let cursor = this.cursors.get(title);
    if (!cursor) {
      cursor = new Cursor();
      if (centred) cursor.jump(start);
      else cursor.index = start;
      this.cursors.set(title, cursor);
    }
    return cursor;
  }

  private listBox(area: Area, ink: Ink): Box {
    const { shown, cursor, query } = this.listing;
    const heading = shown.length ? this.heading(area.width - 2) : undefined;
    const title = query ? `${this.name} with "${printable(query)}"` : this.title();
    const skipped = heading === undefined ? 1 : 2;
    const rows = cursor.window(shown.length, area.height - skipped).map((index) => {
      const text = this.row(shown[index] as T, area.width - 2, ink);
      if (index !== cursor.index) return ` ${text}`;
      return this.focus ? ink.cyan("›") + ink.bold(plain(text)) : selectedRow(` ${text}`, area.width, ink);
    });
    this.areas[0] = { ...area, top: area.top + skipped, height: area.height - skipped };
    const why = query ? "Nothing matches. Esc clears the filter." : this.data.report ? this.whyEmpty() : "None so far.";
    const place = shown.length ? `${cursor.index + 1}/${shown.length}` : "";
    return {
      ...area,
      lines: [
        titleRule(title, place, area.width, !this.focus, ink),
        ...(heading === undefined ? [] : [ink.dim(` ${heading}`)]),
        ...(shown.length ? rows : wrap(why, area.width - 2).map((line) => ` ${line}`)),
      ],
    };
  }

  private paneBox(pane: Pane, area: Area, focus: number, ink: Ink): Box {
    const cursor = this.cursorOf(pane);
    const isFocused = focus === this.focus;
    const lines = cursor.window(pane.rows.length, area.height - 1).map((index) => {
      const text = ` ${pane.rows[index]?.text}`;
      return isFocused && index === cursor.index ? selectedRow(text, area.width, ink) : text;
    });
    this.areas[focus] = { ...area, top: area.top + 1, height: area.height - 1 };
    const more = `${cursor.top ? "↑" : ""}${cursor.top + lines.length < pane.rows.length ? "↓" : ""}`;
    return { ...area, lines: [titleRule(pane.title, more, area.width, isFocused, ink), ...lines] };
  }
}
