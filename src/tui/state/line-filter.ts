import { withoutColour } from "../../ingest/wrappers/terminal.js";
import { consoleClassifier } from "../../live/classifier.js";
import { memoized } from "../../model/text.js";
import { type Query, Term } from "../../report/search/query.js";
import type { Exploration } from "../data/exploration.js";
import type { LogText } from "../data/log-text.js";
import { countUpTo } from "../sorted.js";

/** Filtering by a level keeps that level and the later ones. Console output has no level, and is always kept. */
export const FILTER_LEVELS = ["trace", "debug", "info", "warn", "error", "console"] as const;

/** The level in hclog's text format, hclog's JSON format, or Terragrunt's format. */
const LEVEL_IN_LOG_LINE =
  /\[(TRACE|DEBUG|INFO|WARN|ERROR)\]|^\{"@.*?level":"(\w+)"|^[\d:.]{12} (TRACE|DEBUG|INFO|WARN|ERROR) /;

/** The index in `FILTER_LEVELS` of the level of the log entry that starts on this line, or -1. */
export function levelIndexOf(line: string): number {
  const match = LEVEL_IN_LOG_LINE.exec(withoutColour(line.slice(0, line.startsWith("{") ? 400 : 90)));
  const name = (match?.[1] ?? match?.[2] ?? match?.[3])?.toLowerCase();
  return FILTER_LEVELS.indexOf(name as (typeof FILTER_LEVELS)[number]);
}

export interface FilterCriteria {
  /** An index in `FILTER_LEVELS`. */
  level: number;
  /** Part of a resource address, in its redacted form. */
  resource: string;
  kept: Query;
}

/** Filters a log's lines by level, resource and query. It works in time slices, and stores ranges of line numbers. */
export class LineFilter {
  count = 0;
  /** The last line that has been checked. */
  done = 0;
  private readonly starts: number[] = [];
  /** For each range, how many matching lines come before it. */
  private readonly before: number[] = [];
  private readonly isConsole = consoleClassifier();
  /** The line ranges of the resource's requests and responses, in reverse order. */
  private readonly messages: [first: number, last: number][];
  private entryLevel = 0;
  private entryNamesResource = false;

  /** The resource's address as the console writes it, and as Terraform core's log does, with escaped quotes. */
  private readonly names: Term[];

  constructor(
    private readonly log: LogText,
    private readonly criteria: FilterCriteria,
    private readonly data: Exploration,
  ) {
    const { resource } = criteria;
    const spellings = new Set(resource ? [resource, resource.replaceAll('"', '\\"')] : []);
    this.names = [...spellings].map((name) => new Term(name, undefined, true));
    const isNamed = memoized((address) => this.names.some((name) => name.isIn(data.redactor.text(address))));
    this.messages = (resource ? data.requests.listing.all : [])
      .filter(({ file, address }) => file === log.name && address && isNamed(address))
      .flatMap((row): [number, number][] => [
        [row.line, row.endLine],
        [row.responseLine, row.responseEndLine],
      ])
      .sort(([one], [other]) => other - one);
  }

  get isBusy(): boolean {
    return this.done < this.log.count;
  }

  lineAt(index: number): number {
    const run = countUpTo(this.before, (count) => count <= index) - 1;
    return (this.starts[run] ?? 0) + index - (this.before[run] ?? 0);
  }

  /** The index of a line among the matching lines, or that of the next matching line. */
  indexOf(line: number): number {
    const run = countUpTo(this.starts, (start) => start <= line) - 1;
    if (run < 0) return 0;
    return Math.min((this.before[run] ?? 0) + line - (this.starts[run] ?? 0), this.before[run + 1] ?? this.count);
  }

  work(deadline: number): void {
    while (this.isBusy && performance.now() < deadline) {
      const { firstLine, text } = this.log.blockOf(this.done + 1);
      const [, lastLine] = this.log.boundsOf(firstLine);
      const lines = this.canSkipBlock(text, lastLine) ? [] : text.split("\n");
      if (!lines.length) this.done = lastLine;
      while (this.done < lastLine) if (this.passes(lines[++this.done - firstLine] ?? "")) this.keep(this.done);
    }
  }

  /**
   * Whether a whole block can be skipped, as most can. With a level filter none can, because each entry's level must be
   * tracked.
   */
  private canSkipBlock(block: string, lastLine: number): boolean {
    const { level, resource, kept } = this.criteria;
    const { lineSearch } = this.data;
    if (level) return false;
    if (!resource) return !lineSearch.mayMatch(block, kept);
    const mayName = this.names.some((name) => lineSearch.mayHave(block, name));
    return !this.entryNamesResource && !mayName && this.nextMessage() > lastLine;
  }

  private passes(text: string): boolean {
    const { level: lowest, resource, kept } = this.criteria;
    const { lineSearch } = this.data;
    const isConsole = lowest > 0 && this.isConsole(text);
    const level = isConsole ? -1 : levelIndexOf(text);
    const isNamed = this.names.some((name) => lineSearch.has(this.log, this.done, text, name));
    if (level >= 0) this.entryLevel = level;
    if (!text.startsWith(" ")) this.entryNamesResource = level >= 0 && isNamed;
    if (!isConsole && this.entryLevel < lowest) return false;
    if (resource && !this.entryNamesResource && !isNamed && this.nextMessage() > this.done) return false;
    return lineSearch.matches(this.log, this.done, text, kept);
  }

  /** The first line of the earliest of the resource's messages that has not ended yet. */
  private nextMessage(): number {
    while ((this.messages.at(-1)?.[1] ?? this.done) < this.done) this.messages.pop();
    return this.messages.at(-1)?.[0] ?? Number.POSITIVE_INFINITY;
  }

  private keep(line: number): void {
    if (!this.count || this.lineAt(this.count - 1) !== line - 1) {
      this.starts.push(line);
      this.before.push(this.count);
    }
    this.count++;
  }
}
