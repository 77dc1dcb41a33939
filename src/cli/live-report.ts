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

/** Asking what a run waits for costs a pass over all that is open. */
const WAITS_INTERVAL_MS = 1_000;

export interface LiveSetting {
  /** Where the console's text goes, which findings must not break into. */
  relay?: ConsoleRelay;
  saved?: SavedLog;
}

export interface RunWatchers extends Pick<Watchers, "relay" | "sequel" | "line" | "bytes"> {
  /** The input has ended, and the rest of the report is about to be written. */
  scanned?(report: Report): void;
}

/** Scans live input: prints each finding as it is judged, and at the end the rest of the report. */
export class LiveReport {
  readonly scan: Scan;
  /** Whether any finding or change was known to be of a Terragrunt unit. */
  sawUnits = false;
  private readonly early = new EarlyFindings();
  /** The format is one that can be written a finding at a time. */
  private readonly streams: "prose" | "records" | undefined;
  /** If only one of the two goes to a terminal, as with `> report.txt`, the report must stand by itself. */
  private readonly readsWithConsole = Boolean(process.stdout.isTTY) === Boolean(process.stderr.isTTY);
  private readonly waitLines: WaitLines;
  private waitsAskedAt = 0;
  private toldOfFailure = false;

  constructor(
    options: ScanOptions,
    private readonly flags: ResultFlags,
    private readonly setting: LiveSetting,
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
    const { relay, saved } = this.setting;
    const report = await readLive(this.scan, feed, {
      ...watchers,
      bytes: (chunk) => {
        saved?.write(chunk);
        watchers.bytes?.(chunk);
      },
      beat: (failure, silentMs = 0) => this.beat(failure, silentMs),
      startedOver: (lines) => {
        this.printFindings();
        notice(`${feed.name} started over after line ${lines}. Evidence from here on names the new file's lines.`);
      },
    });
    watchers.scanned?.(report);
    if (relay?.hasSpoken) process.stderr.write(relay.prompt ? "\n\n" : "\n");
    await this.conclude(report);
    saved?.close();
    return exitCodeOf(report, this.flags);
  }

  private beat(failure: unknown, silentMs: number): void {
    if (failure && !this.toldOfFailure) {
      this.toldOfFailure = true;
      this.aside(() => notice(`${describeFailure(failure)} The run goes on unchecked.`));
    }
    this.printFindings();
    if (!failure) this.printWaits(silentMs);
  }

  private printWaits(silentMs: number): void {
    const { relay } = this.setting;
    if (!relay || performance.now() - this.waitsAskedAt < WAITS_INTERVAL_MS) return;
    this.waitsAskedAt = performance.now();
    for (const line of this.waitLines.take(this.scan.waits(silentMs))) relay.below(() => notice(line));
  }

  private printFindings(): void {
    if (!this.streams && !this.setting.relay) return;
    // The console is yet to print the error that such a finding repeats.
    const isWanted = (finding: Finding): boolean => !this.repeatsConsole(finding);
    const findings = this.early.take(performance.now(), isWanted).map((finding) => this.scan.redactor.finding(finding));
    if (findings.length) this.aside(() => this.print(findings));
  }

  private aside(print: () => void): void {
    if (this.setting.relay) this.setting.relay.aside(print);
    else print();
  }

  /** A document can only be written whole, so until then its findings are shown beside the console. */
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
    const isBesideConsole = this.streams === "prose" ? this.readsWithConsole : !this.streams;
    return isBesideConsole && this.setting.relay?.hasSpoken === true && wordingOf(finding).addsNothing === true;
  }

  private async conclude(report: Report): Promise<void> {
    if (!this.streams) return writeReport(report, this.flags);
    const { unshown, withdrawn } = this.early.settle(report.findings, this.scan.redactor);
    if (this.streams === "records") {
      process.stderr.write(withdrawnText(withdrawn, styleFor(process.stderr)));
      return writeReport({ ...report, findings: unshown }, this.flags);
    }
    const isRepeat = (finding: Finding): boolean => !!this.setting.relay?.hasShownError && this.repeatsConsole(finding);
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
