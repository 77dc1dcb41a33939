import { literalPattern } from "../../model/text.js";
import { clipPath, type Paint } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import type { Exploration } from "../data/exploration.js";
import { LineText, LONGEST_LINE } from "../data/line-text.js";
import type { LogText } from "../data/log-text.js";
import { type Area, type Box, cell, holds, type Ink, splitRows, titleRoom, titleRule } from "../frame.js";
import { LEVELS, levelOf } from "../state/line-filter.js";
import { LogView } from "../state/log-view.js";
import type { Screen } from "./screen.js";

const SIDEWAYS = 30;
const SHORTEST_NAME = 12;
/** The date, and the name and clock of a provider, which can fill a narrow screen by themselves. */
const PREFIX =
  /^\d{4}[-/]\d\d[-/]\d\d[T ]([\d:.]{8,12})\S{0,6} (\[[A-Z]{4,5}\] {1,2})(?:\w{6,8}\.terraform-provider-\S{1,80} (?:[\d/]{10} [\d:]{8} )?)?/;

function marked(text: string, query: string, paint: Paint, ink: Ink): string {
  const parts = query ? text.split(new RegExp(`(${literalPattern(printable(query))})`, "i")) : [text];
  return parts.map((part, index) => (index % 2 ? ink.mark : paint)(part)).join("");
}

export class LogScreen implements Screen {
  readonly name = "Log";
  readonly view: LogView;
  private isTerse = false;
  private area: Area | undefined;
  private readonly text: LineText;

  constructor(private readonly data: Exploration) {
    this.view = new LogView(data);
    this.text = new LineText(data.redactor);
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
    this.view.column = Math.max(0, Math.min(this.view.column + step * SIDEWAYS, LONGEST_LINE));
  }

  point(x: number, y: number, select: boolean): boolean {
    const { cursor } = this.view;
    if (select && this.area && holds(this.area, x, y)) this.move(cursor.top + y - this.area.top - cursor.index);
    return false;
  }

  retreat(): void {
    const { view } = this;
    if (view.query) {
      view.query = "";
      view.find(1);
    } else if (view.level || view.resource) view.narrow("", 0);
  }

  work(deadline: number): void {
    this.view.work(deadline);
  }

  draw(area: Area, ink: Ink): Box[] {
    const { log, cursor, count, column, query } = this.view;
    const [upper, lower] = splitRows(area, area.height - Math.max(3, Math.ceil(area.height / 5)));
    this.area = { ...upper, top: upper.top + 1, height: upper.height - 1 };
    const indexes = cursor.window(count, this.area.height);
    const end = column ? `column ${column + 1}` : "";
    const rule = titleRule(this.title(titleRoom(end, area.width)), end, area.width, true, ink);
    if (!log || !count)
      return [{ ...area, lines: [rule, log?.count && !this.isBusy ? " No line passes the filter." : ""] }];
    const gutter = String(log.count).length + 1;
    const room = area.width - gutter - 1;
    const rows = indexes.map((index) => {
      const line = this.view.lineAt(index);
      const number = String(line).padStart(gutter);
      const text = this.text.of(log, line);
      const shown = cell((this.isTerse ? text.replace(PREFIX, "$1 $2") : text).slice(column, column + room + 1), room);
      if (index === cursor.index) return ink.invert(`${number} ${shown}`);
      const level = LEVELS[levelOf(text)];
      const paint = level === "error" ? ink.red : level === "warn" ? ink.yellow : level === "trace" ? ink.dim : String;
      return `${ink.dim(number)} ${marked(shown, query, paint, ink)}`;
    });
    return [{ ...upper, lines: [rule, ...rows] }, this.wholeLine(log, lower, ink)];
  }

  /** The file's path gives way to the state of the filter and the search. */
  private title(room: number): string {
    const { log, level, resource, query, hasMissed, isSearching, isBusy } = this.view;
    const search = isSearching ? "searching for" : hasMissed ? "no match for" : "search";
    const state = printable(
      [
        level && (LEVELS[level] === "console" ? "console only" : `${LEVELS[level]} and up`),
        resource && `only ${this.data.redactor.text(resource)}`,
        query && `${search} "${query}"`,
        isBusy && !isSearching && "filtering…",
        log?.failure && `the rest was not kept: ${log.failure}`,
      ]
        .filter(Boolean)
        .map((part) => ` · ${part}`)
        .join(""),
    );
    return clipPath(printable(log?.name ?? "Log"), Math.max(SHORTEST_NAME, room - state.length)) + state;
  }

  /** The selected line, wrapped, from near the match or from where the view is scrolled to. */
  private wholeLine(log: LogText, area: Area, ink: Ink): Box {
    const { cursor, query, column } = this.view;
    const line = this.view.lineAt(cursor.index);
    const text = this.text.of(log, line);
    const width = Math.max(1, area.width - 2);
    const height = area.height - 1;
    const match = query && !column ? text.toLowerCase().indexOf(query.toLowerCase()) : -1;
    const start =
      match + query.length > width * height ? match - (width >> 1) : text.length > width * height ? column : 0;
    const lines = Array.from({ length: height }, (_, row) =>
      text.slice(start + row * width, start + (row + 1) * width),
    );
    const more = `${start ? "←" : ""}${text.length > start + width * height ? "→" : ""}`;
    return {
      ...area,
      lines: [
        titleRule(`Line ${line}`, more, area.width, false, ink),
        ...lines.map((part) => ` ${marked(part, query, String, ink)}`),
      ],
    };
  }
}
