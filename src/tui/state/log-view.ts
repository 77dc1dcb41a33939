import type { Position } from "../../model/position.js";
import { Query } from "../../report/search/query.js";
import type { Exploration } from "../data/exploration.js";
import type { LogText } from "../data/log-text.js";
import { ListCursor } from "./cursor.js";
import { FILTER_LEVELS, LineFilter } from "./line-filter.js";

/** A search that is under way. */
interface RunningSearch {
  step: 1 | -1;
  /** The next line to check, and how many lines are left before the whole log has been searched. */
  line: number;
  left: number;
}

/** The state of the Log screen: its position, filters and search. */
export class LogView {
  readonly cursor = new ListCursor();
  /** Characters scrolled off to the left. */
  column = 0;
  level = 0;
  resource = "";
  /** The line filter: only the lines that match this query are shown. */
  kept = new Query();
  query = new Query();
  /** The last search found no match in the whole log. */
  hasNoMatch = false;
  private part = 0;
  private filter: LineFilter | undefined;
  private runningSearch: RunningSearch | undefined;
  /** A line to select once the filter has got that far. */
  private sought: number | undefined;
  private isTailing = false;
  private knownRequests = 0;

  constructor(private readonly data: Exploration) {}

  get log(): LogText | undefined {
    return this.data.logs[this.part];
  }

  get count(): number {
    return (this.filter ?? this.log)?.count ?? 0;
  }

  get line(): number {
    return this.sought ?? this.lineAt(this.cursor.index);
  }

  get isBusy(): boolean {
    return this.runningSearch !== undefined || this.filter?.isBusy === true;
  }

  get isSearching(): boolean {
    return this.runningSearch !== undefined;
  }

  lineAt(index: number): number {
    return this.filter ? this.filter.lineAt(index) : index + 1;
  }

  /** After a move to the last line, the view follows the log as it grows. */
  move(rows: number): void {
    this.cursor.move(rows, this.count);
    this.isTailing = rows > 0 && this.cursor.index >= this.count - 1;
    this.sought = this.runningSearch = undefined;
  }

  /** Goes to a position. Returns false if the position is not in a log, for example in a plan file. */
  show({ file, line }: Position, resource = ""): boolean {
    const part = this.data.logs.findIndex(({ name }) => name === file);
    if (part < 0) return false;
    this.part = part;
    this.level = 0;
    this.resource = resource;
    this.kept = new Query();
    this.column = 0;
    this.refilter(line);
    return true;
  }

  nextPart(): void {
    this.part = (this.part + 1) % Math.max(1, this.data.logs.length);
    this.refilter(1);
  }

  nextLevel(): void {
    this.level = (this.level + 1) % FILTER_LEVELS.length;
    this.refilter(this.line);
  }

  narrow(resource: string, level = this.level): void {
    this.resource = resource;
    this.level = level;
    this.refilter(this.line);
  }

  keep(query: Query): void {
    this.kept = query;
    this.refilter(this.line);
  }

  search(query: Query, from = this.line): void {
    this.query = query;
    this.find(1, from);
  }

  /** Starts searching from a line, wrapping around at the end of the log. */
  find(step: 1 | -1, from = this.line + step): void {
    this.hasNoMatch = this.isTailing = false;
    this.runningSearch = !this.query.isEmpty && this.log ? { step, line: from, left: this.log.count } : undefined;
  }

  work(deadline: number): void {
    // Requests are matched to a resource only once its change has been checked, so new requests need a new filter.
    if (this.resource && !this.isBusy && this.knownRequests !== this.data.requests.listing.all.length) {
      const { isTailing } = this;
      this.refilter(this.line);
      this.isTailing = isTailing;
    }
    this.filter?.work(deadline);
    if (this.sought !== undefined && !(this.filter?.isBusy && this.filter.done < this.sought)) this.select(this.sought);
    while (this.runningSearch && !this.filter?.isBusy && performance.now() < deadline)
      this.searchBlock(this.runningSearch);
    if (this.isTailing) this.cursor.move(this.count, this.count);
  }

  private refilter(line: number): void {
    const { log, level, resource, kept } = this;
    this.knownRequests = this.data.requests.listing.all.length;
    const isNarrowed = level || resource || !kept.isEmpty;
    this.filter = log && isNarrowed ? new LineFilter(log, { level, resource, kept }, this.data) : undefined;
    this.runningSearch = undefined;
    this.isTailing = false;
    if (this.filter) this.sought = line;
    else this.select(line);
  }

  private select(line: number): void {
    this.sought = undefined;
    this.cursor.jump(Math.max(0, Math.min(this.filter?.indexOf(line) ?? line - 1, this.count - 1)));
  }

  private searchBlock(runningSearch: RunningSearch): void {
    const { log, filter } = this;
    if (!log?.count || runningSearch.left <= 0) {
      this.runningSearch = undefined;
      this.hasNoMatch = true;
      return;
    }
    const from = runningSearch.line > log.count ? 1 : runningSearch.line < 1 ? log.count : runningSearch.line;
    const [first, last] = log.boundsOf(from);
    const length = runningSearch.step > 0 ? last - from + 1 : from - first + 1;
    const { text } = log.blockOf(from);
    const { lineSearch } = this.data;
    const lines = lineSearch.mayMatch(text, this.query) ? text.split("\n") : [];
    for (let seen = 0; seen < length && lines.length; seen++) {
      const line = from + seen * runningSearch.step;
      if (filter && (filter.indexOf(line) === filter.count || filter.lineAt(filter.indexOf(line)) !== line)) continue;
      if (!lineSearch.matches(log, line, lines[line - first] ?? "", this.query)) continue;
      this.runningSearch = undefined;
      this.select(line);
      return;
    }
    runningSearch.line = from + length * runningSearch.step;
    runningSearch.left -= length;
  }
}
