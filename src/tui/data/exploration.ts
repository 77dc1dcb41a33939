import type { Source } from "../../ingest/input/source.js";
import { type Feed, readLive, type Watchers } from "../../live/read-live.js";
import type { Position } from "../../model/position.js";
import type { Redactor } from "../../redact/redactor.js";
import { type Report, Scan, type ScanOptions } from "../../scan/scan.js";
import { FindingRows } from "./finding-rows.js";
import { indexedSource, inSlices, readsAsStored } from "./indexed-source.js";
import { LineSearch } from "./line-search.js";
import { LineText } from "./line-text.js";
import { LogText } from "./log-text.js";
import { RequestRows } from "./request-rows.js";
import { ResourceRows } from "./resource-rows.js";

/** How often the list of operations in progress is refreshed. */
const IN_FLIGHT_MS = 500;

/** The data behind the TUI: the rows and positions that the scan has found so far. It holds no log text in memory. */
export class Exploration {
  readonly logs: LogText[] = [];
  readonly findings: FindingRows;
  readonly requests: RequestRows;
  readonly resources: ResourceRows;
  readonly scan: Scan;
  readonly lineText: LineText;
  readonly lineSearch: LineSearch;
  /** Set once the input has ended. */
  report: Report | undefined;
  /** How much of the input has been read, from 0 to 1, if its size is known. */
  progress: number | undefined;
  /** The input is still being written by a running command. */
  isLive = false;
  private readonly stopped = new AbortController();

  constructor(private readonly options: ScanOptions) {
    const { signal } = this.stopped;
    this.scan = new Scan(
      { ...options, proof: true },
      {
        findings: (source, shown, harmless) => {
          if (!signal.aborted) this.findings.add(source, [...shown, ...harmless()]);
        },
        operation: (operation, traces, shown) => {
          if (!signal.aborted) this.resources.add(operation, traces, shown);
        },
        exchange: (exchange) => {
          if (signal.aborted) return;
          this.resources.timeline.exchange(exchange);
          this.requests.add(exchange);
        },
      },
    );
    const { redactor, order } = this;
    const isAnonymized = options.anonymize === true;
    this.findings = new FindingRows(redactor);
    this.requests = new RequestRows(redactor, order, isAnonymized);
    this.resources = new ResourceRows(redactor, order, this.findings);
    this.lineText = new LineText(redactor);
    this.lineSearch = new LineSearch(this.lineText, isAnonymized);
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
    let [lastLineAt, listedAt] = [Date.now(), 0];
    const spool = (): void => {
      lastLineAt = Date.now();
      if (lines.length && !this.stopped.signal.aborted) log.append(Buffer.from(`${lines.join("\n")}\n`));
      lines = [];
    };
    const report = await readLive(
      this.scan,
      { ...feed, chunks: inSlices(feed.chunks) },
      {
        ...watchers,
        line: (text) => {
          if (lines.push(text) === 1) queueMicrotask(spool);
        },
        beat: (failure) => {
          this.isLive = true;
          if (Date.now() - listedAt >= IN_FLIGHT_MS && !failure && !this.stopped.signal.aborted) {
            listedAt = Date.now();
            this.listInFlight(listedAt - lastLineAt);
          }
          watchers.beat?.(failure);
        },
      },
    );
    this.finished(report);
  }

  /** Call when the UI has closed. Files are not read further, and a pipe is still scanned but not spooled. */
  stop(): void {
    this.stopped.abort();
  }

  logNamed(file: string): LogText | undefined {
    return this.logs.find(({ name }) => name === file);
  }

  /** Compares two positions in input order: by file, then by line. */
  readonly order = (one: Position, other: Position): number => {
    const part = ({ file }: Position): number => this.logs.findIndex(({ name }) => name === file);
    return one.file === other.file ? one.line - other.line : part(one) - part(other);
  };

  /** `silence` is the time since the last line arrived. */
  private listInFlight(silence: number): void {
    const works = this.scan.waits(silence);
    // Requests are listed first, because they reveal secrets that a resource's row may quote.
    this.requests.showInFlight(works);
    this.resources.showInFlight(works);
  }

  private finished(report: Report): void {
    this.report = report;
    this.findings.finish(report.findings, this.options.all === true);
    this.requests.finish();
    this.resources.finish();
  }
}
