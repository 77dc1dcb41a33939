import type { Source } from "../../ingest/input/source.js";
import { type Feed, readLive, type Watchers } from "../../live/read-live.js";
import type { Exchange } from "../../model/exchange.js";
import type { Finding } from "../../model/finding.js";
import type { Operation } from "../../model/operation.js";
import type { Position } from "../../model/position.js";
import type { ExchangeRecord, Redacted, Redactor } from "../../redact/redactor.js";
import { ExchangeTable } from "../../report/http-text.js";
import { EXCHANGE_FIELDS, matchesExchange } from "../../report/search/exchange.js";
import { type Report, Scan, type ScanOptions } from "../../scan/scan.js";
import { type Span, Timeline } from "../../scan/stats.js";
import { countUpTo } from "../sorted.js";
import { Listing, searchingLines } from "../state/listing.js";
import { type ExchangeRow, forShelf, rowOf } from "./exchange-row.js";
import { FindingRows } from "./finding-rows.js";
import { indexedSource, inSlices, readsAsStored } from "./indexed-source.js";
import { LineSearch } from "./line-search.js";
import { LineText } from "./line-text.js";
import { LogText } from "./log-text.js";
import { Shelf } from "./shelf.js";

/** A response is at most this many requests behind its own. */
const NEARBY = 5_000;

/** What is being done to a resource, in a word. */
export function verbOf({ kind, action }: Pick<Span, "kind" | "action">): string {
  return kind === "refresh" ? kind : (action?.toLowerCase() ?? "");
}

/** All that is known of the input so far, as rows and positions. It is filled by a scan, and holds no log text. */
export class Exploration {
  readonly logs: LogText[] = [];
  readonly timeline = new Timeline();
  readonly findings = new FindingRows(() => this.redactor);
  readonly requests = new Listing<ExchangeRow>((one, other) => this.order(one, other), {
    fields: EXCHANGE_FIELDS,
    matches: (row, query) => matchesExchange(this.recordOf(row), query),
  });
  readonly table = new ExchangeTable();
  readonly resources = new Listing<Span>(
    (one, other) => this.order(one, other),
    searchingLines((span) => this.wordsOf(span)),
  );
  readonly scan: Scan;
  readonly lineText: LineText;
  readonly lineSearch: LineSearch;
  /** Once the input has ended. */
  report: Report | undefined;
  /** How much of the input has been read, from 0 to 1, where its size is known. */
  progress: number | undefined;
  /** The input is being written as things happen. */
  isLive = false;
  private readonly stopped = new AbortController();
  private readonly exchanges = new Shelf<Exchange>();

  constructor(private readonly options: ScanOptions) {
    this.scan = new Scan(
      { ...options, proof: true },
      {
        operation: (operation, shown, harmless) => this.judged(operation, [...shown, ...harmless]),
        exchange: (exchange) => this.exchanged(exchange),
      },
    );
    this.lineText = new LineText(this.redactor);
    this.lineSearch = new LineSearch(this.lineText, options.anonymize === true);
  }

  get redactor(): Redactor {
    return this.scan.redactor;
  }

  async read(sources: readonly Source[]): Promise<void> {
    const total = sources.reduce((sum, { size = Number.NaN }) => sum + size, 0);
    const done = sources.map(() => 0);
    const isPlain = await Promise.all(sources.map(readsAsStored));
    const indexed = sources.map((source, part) => {
      const log = new LogText(source.name, isPlain[part] ? source.name : undefined);
      this.logs.push(log);
      const onProgress = (bytes: number): void => {
        done[part] = bytes;
        if (total) this.progress = done.reduce((sum, count) => sum + count) / total;
      };
      return indexedSource(source, log, { signal: this.stopped.signal, onProgress, onCut: () => this.scan.cutOff() });
    });
    this.finished(await this.scan.read(indexed));
  }

  async watch(feed: Feed, watchers: Pick<Watchers, "relay" | "bytes" | "beat">): Promise<void> {
    const log = new LogText(feed.name);
    this.logs.push(log);
    let lines: string[] = [];
    const spool = (): void => {
      if (lines.length && !this.stopped.signal.aborted) log.append(Buffer.from(`${lines.join("\n")}\n`));
      lines = [];
    };
    const report = await readLive(
      this.scan,
      { ...feed, chunks: inSlices(feed.chunks) },
      {
        ...watchers,
        prepare: () => this.scan.loadPlans(),
        line: (text) => {
          if (lines.push(text) === 1) queueMicrotask(spool);
        },
        beat: (failure) => {
          this.isLive = true;
          watchers.beat?.(failure);
        },
      },
    );
    this.finished(report);
  }

  /** Nobody is looking any more: files are left unread, and a pipe is scanned but not spooled. */
  stop(): void {
    this.stopped.abort();
  }

  logNamed(file: string): LogText | undefined {
    return this.logs.find(({ name }) => name === file);
  }

  recordOf({ slot }: ExchangeRow): Redacted<ExchangeRecord> {
    return this.redactor.exchange(this.exchanges.get(slot));
  }

  /** The exchange whose request or response starts at a position. */
  exchangeAt(at: Position): ExchangeRow | undefined {
    const { all } = this.requests;
    const end = countUpTo(all, (row) => this.order(row, at) <= 0);
    return all
      .slice(Math.max(0, end - NEARBY), end)
      .findLast((row) => row.file === at.file && (row.line === at.line || row.responseLine === at.line));
  }

  /** The exchanges of a row's resource, from that row on. Terragrunt's units may each have one of the same address. */
  exchangesOf(from: ExchangeRow | Span, endLine = Number.POSITIVE_INFINITY): ExchangeRow[] {
    const { all } = this.requests;
    const start = countUpTo(all, (row) => this.order(row, from) < 0);
    const end = countUpTo(all, (row) => this.order(row, { file: from.file, line: endLine }) <= 0);
    return all
      .slice(start, Number.isFinite(endLine) ? end : Math.min(end, start + NEARBY))
      .filter((row) => row.address === from.address && row.unit === from.unit);
  }

  /** Compares two positions as the input has them, file after file. */
  order(one: Position, other: Position): number {
    const part = ({ file }: Position): number => this.logs.findIndex(({ name }) => name === file);
    return one.file === other.file ? one.line - other.line : part(one) - part(other);
  }

  private wordsOf(span: Span): string[] {
    const { unit = "", address, failed, retries } = span;
    const marks = [failed && "failed", retries.length && "retried", this.findings.of(span)[0]?.severity];
    return [this.redactor.text(`${unit} ${address}`), verbOf(span), marks.filter(Boolean).join(" ")];
  }

  private exchanged(exchange: Exchange): void {
    if (this.stopped.signal.aborted) return;
    const row = rowOf(exchange, this.exchanges.put(forShelf(exchange)));
    this.timeline.exchange(exchange);
    this.table.measure(row);
    this.requests.add(row);
  }

  private judged(operation: Operation, findings: Finding[]): void {
    if (this.stopped.signal.aborted) return;
    const span = this.timeline.operation(operation);
    if (span) this.resources.add(span);
    this.findings.add(operation, findings);
  }

  private finished(report: Report): void {
    this.report = report;
    this.findings.finish(report.findings, this.options.all === true);
    // What was searched sooner may have matched a secret that was not known yet.
    for (const listing of [this.requests, this.resources]) listing.filter(listing.query.text);
  }
}
