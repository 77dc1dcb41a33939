import { LIMITS } from "../../model/limits.js";
import { clipEnd, clipPath, padEnd, widthOf, wrapPainted } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import { excerpt, firstRange, highlighted } from "../../report/search/highlight.js";
import { Query, type Term } from "../../report/search/query.js";
import type { Exploration } from "../data/exploration.js";
import { MAX_LOG_ROW_LENGTH } from "../data/line-text.js";
import type { LogText } from "../data/log-text.js";
import { type Area, areaContains, type Box, type Ink, splitRows, titleRoom, titleRule } from "../frame.js";
import { FILTER_LEVELS, levelIndexOf } from "../state/line-filter.js";
import { LogView } from "../state/log-view.js";
import type { Screen } from "./screen.js";
import { terseLine } from "./terse-line.js";

const SCROLL_COLUMNS = 30;
const SHORTEST_NAME = 12;
/** From this width on, a shortened prefix keeps the milliseconds, the full level name and the provider's name. */
const WIDE_LOG_WIDTH = 120;

/** The text from an offset on, which may fall inside a character. */
function from(text: string, offset: number): string {
  return text.slice(Math.max(0, offset)).replace(/^[\udc00-\udfff]/, "");
}

export class LogScreen implements Screen {
  readonly name = "Log";
  readonly view: LogView;
  private isTerse = true;
  private area: Area | undefined;
  /** The lines that were last drawn. */
  private shown: number[] = [];

  constructor(private readonly data: Exploration) {
    this.view = new LogView(data);
  }

  private get terms(): Term[] {
    return [...this.view.query.wanted, ...this.view.kept.wanted];
  }

  get count(): number {
    return this.view.count;
  }

  get isBusy(): boolean {
    return this.view.isBusy;
  }

  get page(): number {
    return this.area?.height ?? 1;
  }

  togglePrefixes(): void {
    this.isTerse = !this.isTerse;
  }

  move(rows: number): void {
    this.view.move(rows);
  }

  sideways(step: 1 | -1): void {
    this.view.column = Math.max(0, Math.min(this.view.column + step * SCROLL_COLUMNS, MAX_LOG_ROW_LENGTH));
  }

  point(x: number, y: number, select: boolean): boolean {
    const { cursor } = this.view;
    if (select && this.area && areaContains(this.area, x, y)) this.move(cursor.top + y - this.area.top - cursor.index);
    return false;
  }

  nextMatch(step: 1 | -1): void {
    this.view.find(step);
  }

  selection(whole: boolean): string | undefined {
    const { log, line, count } = this.view;
    if (!log || !count) return undefined;
    return (whole ? this.shown : [line]).map((own) => this.data.lineText.of(log, own, LIMITS.line)).join("\n");
  }

  goBack(): void {
    const { view } = this;
    if (!view.query.isEmpty) view.search(new Query());
    else if (!view.kept.isEmpty) view.keep(new Query());
    else if (view.level || view.resource) view.narrow("", 0);
  }

  work(deadline: number): void {
    this.view.work(deadline);
  }

  draw(area: Area, ink: Ink): Box[] {
    const { log, cursor, count, column } = this.view;
    const [upper, lower] = splitRows(area, area.height - Math.max(3, Math.ceil(area.height / 5)));
    this.area = { ...upper, top: upper.top + 1, height: upper.height - 1 };
    const indexes = cursor.window(count, this.area.height);
    const end = column ? `column ${column + 1}` : "";
    const rule = titleRule(this.title(titleRoom(end, area.width)), end, area.width, true, ink);
    if (!log || !count)
      return [
        {
          ...area,
          lines: [rule, log?.count && !this.isBusy ? " No lines match the filter. Press Esc to clear it." : ""],
        },
      ];
    const gutter = String(log.count).length + 1;
    this.shown = indexes.map((index) => this.view.lineAt(index));
    const rows = this.shown.map((line, row) => {
      const text = this.textOf(log, line);
      const [prefix, rest] = this.partsOf(text, area.width - gutter - 1, area.width >= WIDE_LOG_WIDTH);
      const start = `${String(line).padStart(gutter)} ${prefix}`;
      const level = FILTER_LEVELS[levelIndexOf(text)];
      const paint = level === "error" ? ink.red : level === "warn" ? ink.yellow : level === "trace" ? ink.dim : String;
      const isSelected = indexes[row] === cursor.index;
      const painted = isSelected ? ink.invert(padEnd(start + rest, area.width)) : ink.dim(start) + paint(rest);
      return highlighted(painted, this.terms, ink.mark);
    });
    return [{ ...upper, lines: [rule, ...rows] }, this.wholeLine(log, lower, ink)];
  }

  /** During a search the whole line is needed, because a match may be anywhere in it. */
  private textOf(log: LogText, line: number): string {
    return this.data.lineText.of(log, line, this.terms.length ? LIMITS.line : MAX_LOG_ROW_LENGTH);
  }

  /** A row's prefix and text. The text scrolls to a match that would otherwise be off screen. */
  private partsOf(text: string, width: number, isWide: boolean): [prefix: string, rest: string] {
    const { terms } = this;
    const { column } = this.view;
    const [short, rest] = this.isTerse ? terseLine(text, isWide) : ["", text];
    const prefix = clipEnd(short, width >> 1);
    const room = width - widthOf(prefix);
    if (column) return [prefix, clipEnd(from(rest, column), room)];
    return [prefix, excerpt(firstRange(text, terms) && !firstRange(prefix + rest, terms) ? text : rest, terms, room)];
  }

  /** The file's path is shortened to make room for the state of the filter and the search. */
  private title(room: number): string {
    const { log, level, resource, kept, query, hasNoMatch, isSearching, isBusy } = this.view;
    const search = isSearching ? "searching for" : hasNoMatch ? "no match for" : "search";
    const state = printable(
      [
        level && (FILTER_LEVELS[level] === "console" ? "console only" : `${FILTER_LEVELS[level]} and up`),
        resource && `only ${resource}`,
        !kept.isEmpty && `only lines with ${kept.text}`,
        !query.isEmpty && `${search} ${query.text}`,
        isBusy && !isSearching && "filtering…",
        log?.failure && `later lines could not be stored: ${log.failure}`,
      ]
        .filter(Boolean)
        .map((part) => ` · ${part}`)
        .join(""),
    );
    return clipPath(printable(log?.name ?? "Log"), Math.max(SHORTEST_NAME, room - widthOf(state))) + state;
  }

  /** The pane with the selected line, wrapped. It starts near the match, or at the horizontal scroll position. */
  private wholeLine(log: LogText, area: Area, ink: Ink): Box {
    const { cursor, column } = this.view;
    const line = this.view.lineAt(cursor.index);
    const { terms } = this;
    const text = this.textOf(log, line);
    const width = Math.max(2, area.width - 2);
    const room = width * (area.height - 1);
    const [match, end] = (!column && firstRange(text, terms)) || [0, 0];
    const start = end > room ? match - (width >> 1) : text.length > room ? column : 0;
    const part = highlighted(clipEnd(from(text, start), room), terms, ink.mark);
    const lines = wrapPainted(part, width, { wordWrap: false, trim: false }).slice(0, area.height - 1);
    const more = `${start ? "←" : ""}${text.length > start + room ? "→" : ""}`;
    return {
      ...area,
      lines: [titleRule(`Line ${line}`, more, area.width, false, ink), ...lines.map((own) => ` ${own}`)],
    };
  }
}
