import { detect } from "../../detectors/index.js";
import type { Source } from "../../ingest/input/source.js";
import { type Feed, readLive, type Watchers } from "../../live/read-live.js";
import { type Finding, SEVERITIES } from "../../model/finding.js";
import type { Operation } from "../../model/operation.js";
import type { Position } from "../../model/position.js";
import type { ExchangeRecord, Redacted, Redactor } from "../../redact/redactor.js";
import { Findings, identityOf } from "../../scan/findings.js";
import { type Report, Scan, type ScanOptions } from "../../scan/scan.js";
import { type Span, Timeline } from "../../scan/stats.js";
import { countUpTo } from "../sorted.js";
import { Listing } from "../state/listing.js";
import { type ExchangeRow, exchangeOf, rowOf } from "./exchange-row.js";
import { indexedSource, inSlices } from "./indexed-source.js";
import { LogText } from "./log-text.js";

/** The last row of the findings, which says what could not be checked. */
export const SUMMARY = "summary";
export type FindingRow = Finding | typeof SUMMARY;

/** A response is at most this many requests behind its own. */
const NEARBY = 5_000;

function rankOf(row: FindingRow): number {
  return row === SUMMARY ? SEVERITIES.length : SEVERITIES.indexOf(row.severity);
}

function findingWords(row: FindingRow): string {
  return row === SUMMARY ? row : [row.severity, row.rule, row.unit, row.address, row.attribute, row.message].join(" ");
}

/** All that is known of the input so far, as rows and positions. It is filled by a scan, and holds no log text. */
export class Exploration {
  readonly logs: LogText[] = [];
  readonly timeline = new Timeline();
  readonly findings = new Listing<FindingRow>((one, other) => rankOf(one) - rankOf(other), findingWords);
  readonly requests = new Listing<ExchangeRow>(
    (one, other) => this.order(one, other),
    ({ method, target, status, address }) => `${method} ${target} ${status ?? ""} ${address ?? ""}`,
  );
  readonly resources = new Listing<Span>(
    (one, other) => this.order(one, other),
    ({ unit, address, action, failed, retries }) =>
      [unit, address, action, failed && "failed", retries.length && "retried"].filter(Boolean).join(" "),
  );
  readonly scan: Scan;
  /** Once the input has ended. */
  report: Report | undefined;
  /** How much of the input has been read, from 0 to 1, where its size is known. */
  progress: number | undefined;
  /** The input is being written as things happen. */
  isLive = false;
  private readonly stopped = new AbortController();
  private readonly listed = new Set<string>();
  /** The findings of failed operations, which may be judged again. */
  private readonly provisional = new Map<number, Finding[]>();

  constructor(private readonly options: ScanOptions) {
    this.findings.add(SUMMARY);
    this.scan = new Scan(
      { ...options, proof: true },
      {
        operation: (operation, findings) => this.judged(operation, findings),
        exchange: (exchange) => {
          this.timeline.exchange(exchange);
          this.requests.add(rowOf(exchange));
        },
      },
    );
  }

  get redactor(): Redactor {
    return this.scan.redactor;
  }

  async read(sources: readonly Source[]): Promise<void> {
    const total = sources.reduce((sum, { size = Number.NaN }) => sum + size, 0);
    const done = sources.map(() => 0);
    const indexed = sources.map((source, part) => {
      const onProgress = (bytes: number): void => {
        done[part] = bytes;
        if (total) this.progress = done.reduce((sum, count) => sum + count) / total;
      };
      const [filling, log] = indexedSource(source, {
        signal: this.stopped.signal,
        onProgress,
        onCut: () => this.scan.cutOff(),
      });
      this.logs.push(log);
      return filling;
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

  recordOf(row: ExchangeRow): Redacted<ExchangeRecord> | undefined {
    const log = this.logNamed(row.file);
    const exchange = log && exchangeOf(row, log, this.redactor.finder);
    return exchange && this.redactor.exchange(exchange);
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

  private judged(operation: Operation, shown: Finding[]): void {
    const span = this.timeline.operation(operation);
    if (span) this.resources.add(span);
    for (const earlier of this.provisional.get(operation.serial) ?? []) {
      this.findings.remove(earlier);
      this.listed.delete(identityOf(earlier));
    }
    const fresh = [...shown, ...this.hiddenOf(operation)].filter(
      (finding) => this.listed.size < this.listed.add(identityOf(finding)).size,
    );
    for (const finding of fresh) this.findings.add(finding);
    if (operation.errors.length) this.provisional.set(operation.serial, fresh);
  }

  /** What `--all` would add. Such findings are most of all, so they stay out of the report, which holds a proof of each. */
  private hiddenOf(operation: Operation): Finding[] {
    const { all, config = {} } = this.options;
    if (all) return [];
    return new Findings(config, true).add(operation, detect(operation)).filter(({ severity }) => severity === "info");
  }

  private finished(report: Report): void {
    const { selected, all } = this.findings;
    const key = selected && selected !== SUMMARY ? identityOf(this.redactor.finding(selected)) : undefined;
    const same = report.findings.find((finding) => identityOf(finding) === key);
    const kept = all.filter((row) => row === SUMMARY || (row.severity === "info" && !this.options.all));
    this.report = report;
    this.findings.replace([...report.findings, ...kept], same ?? selected);
  }
}
