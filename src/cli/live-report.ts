import { EarlyFindings } from "../live/early-findings.js";
import { type Feed, readLive, type Watchers } from "../live/read-live.js";
import type { ConsoleRelay } from "../live/relay.js";
import type { SavedLog } from "../live/saved-log.js";
import { WaitLines } from "../live/wait-lines.js";
import { type Finding, wordingOf } from "../model/finding.js";
import type { Redacted } from "../redact/redactor.js";
import { jsonLine } from "../report/json.js";
import { repeatsText, withdrawnText } from "../report/recap.js";
import { closingText, findingsText } from "../report/text.js";
import { type Report, Scan, type ScanOptions } from "../scan/scan.js";
import { describeFailure } from "./failure.js";
import type { LiveInput } from "./live-feed.js";
import type { LiveFlags } from "./live-input.js";
import { notice, Output, styleFor } from "./output.js";
import { exitCodeOf, formatOf, type ResultFlags, writeReport } from "./results.js";
import { stderrRelay } from "./stderr-relay.js";

/** Finding out what a run is waiting for takes a pass over everything in flight, so it is done only this often. */
const WAITS_INTERVAL_MS = 1_000;

export interface LiveReportContext {
  /** Relays the console output. Findings are printed through the relay so that they never split a console line. */
  relay?: ConsoleRelay;
  saved?: SavedLog;
}

export interface RunWatchers extends Pick<Watchers, "relay" | "followUp" | "line" | "bytes"> {
  /** Called when the input has ended, just before the rest of the report is written. */
  scanned?(report: Report): void;
}

/** Scans live input. Prints each finding as soon as it is detected, and the rest of the report at the end. */
export class LiveReport {
  readonly scan: Scan;
  /** Whether any finding or change was attributed to a Terragrunt unit. */
  sawUnits = false;
  private readonly early = new EarlyFindings();
  /** Set if the output format can be written one finding at a time. */
  private readonly streams: "prose" | "records" | undefined;
  /**
   * Whether the user sees the report and the console output together. If only one of stdout and stderr is a terminal,
   * as with `> report.txt`, the report must be complete by itself.
   */
  private readonly isShownWithConsole = Boolean(process.stdout.isTTY) === Boolean(process.stderr.isTTY);
  private readonly waitLines: WaitLines;
  private waitsCheckedAt = 0;
  private hasReportedFailure = false;

  constructor(
    options: ScanOptions,
    private readonly flags: ResultFlags,
    private readonly context: LiveReportContext,
  ) {
    this.streams = (flags.output ?? "-") === "-" ? formatOf(flags).streams : undefined;
    this.scan = new Scan(options, {
      findings: (operation, findings) => {
        this.sawUnits ||= operation.unit !== undefined;
        this.early.add(operation, findings);
      },
    });
    this.waitLines = new WaitLines(this.scan.redactor, (work) => this.scan.factsOn(work));
  }

  /** Returns the exit code. */
  async watch(feed: Feed, watchers: RunWatchers): Promise<number> {
    const { relay, saved } = this.context;
    const report = await readLive(this.scan, feed, {
      ...watchers,
      bytes: (chunk) => {
        saved?.write(chunk);
        watchers.bytes?.(chunk);
      },
      beat: (failure, silentMs = 0) => this.beat(failure, silentMs),
      restarted: (lines) => {
        this.printFindings();
        notice(`${feed.name} was truncated or replaced after line ${lines}. Later line numbers refer to the new file.`);
      },
    });
    watchers.scanned?.(report);
    if (relay?.hasOutput) process.stderr.write(relay.prompt ? "\n\n" : "\n");
    await this.writeFinalReport(report);
    saved?.close();
    return exitCodeOf(report, this.flags);
  }

  private beat(failure: unknown, silentMs: number): void {
    if (failure && !this.hasReportedFailure) {
      this.hasReportedFailure = true;
      this.interject(() => notice(`${describeFailure(failure)} The run continues, but is no longer being scanned.`));
    }
    this.printFindings();
    if (!failure) this.printWaits(silentMs);
  }

  private printWaits(silentMs: number): void {
    const { relay } = this.context;
    if (!relay || performance.now() - this.waitsCheckedAt < WAITS_INTERVAL_MS) return;
    this.waitsCheckedAt = performance.now();
    for (const line of this.waitLines.take(this.scan.waits(silentMs))) relay.printBelow(() => notice(line));
  }

  private printFindings(): void {
    if (!this.streams && !this.context.relay) return;
    // Hold back a finding that only repeats an error, because the console has not printed that error yet.
    const isWanted = (finding: Finding): boolean => !this.repeatsConsole(finding);
    const findings = this.early.take(performance.now(), isWanted).map((finding) => this.scan.redactor.finding(finding));
    if (findings.length) this.interject(() => this.print(findings));
  }

  private interject(print: () => void): void {
    if (this.context.relay) this.context.relay.interject(print);
    else print();
  }

  /** A format such as JSON can only be written at the end, so early findings go to standard error as text. */
  private print(findings: Redacted<Finding>[]): void {
    const stream = this.streams ? process.stdout : process.stderr;
    stream.write(
      (this.streams === "records"
        ? findings.map(jsonLine)
        : [...findingsText(findings, styleFor(stream), this.flags.all)]
      ).join(""),
    );
  }

  private repeatsConsole(finding: Finding): boolean {
    const isBesideConsole = this.streams === "prose" ? this.isShownWithConsole : !this.streams;
    return isBesideConsole && this.context.relay?.hasOutput === true && wordingOf(finding).addsNothing === true;
  }

  private async writeFinalReport(report: Report): Promise<void> {
    if (!this.streams) return writeReport(report, this.flags);
    const { unshown, withdrawn } = this.early.reconcile(report.findings, this.scan.redactor);
    if (this.streams === "records") {
      process.stderr.write(withdrawnText(withdrawn, styleFor(process.stderr)));
      return writeReport({ ...report, findings: unshown }, this.flags);
    }
    const isRepeat = (finding: Finding): boolean => !!this.context.relay?.hasShownError && this.repeatsConsole(finding);
    const output = await Output.open(undefined);
    const style = output.style();
    await output.write([
      repeatsText(unshown.filter(isRepeat), style),
      ...findingsText(
        unshown.filter((finding) => !isRepeat(finding)),
        style,
        this.flags.all,
      ),
      withdrawnText(withdrawn, style),
      ...closingText(report, style),
    ]);
  }
}

/** Reports on a pipe or a followed file, and returns the exit code. */
export function reportLive(live: LiveInput, options: ScanOptions, flags: ResultFlags & LiveFlags): Promise<number> {
  const relay = stderrRelay(flags);
  const report = new LiveReport(options, flags, { relay, saved: live.saved });
  return report.watch(live.feed, { relay: live.isPipe ? relay : undefined });
}
