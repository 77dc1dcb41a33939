import { Readable } from "node:stream";
import { fileSource, type Source, streamSource } from "../ingest/input/source.js";
import type { GivenPlan, PlanOptions } from "../ingest/plan/json.js";
import { readLinesAndPlans } from "../ingest/plan/recorded.js";
import { isPlanJson } from "../ingest/plan/sniff.js";
import { PulumiResources } from "../ingest/pulumi/resources.js";
import { type EventListener, LogReader } from "../ingest/reader.js";
import type { Found } from "../ingest/secrets/credential.js";
import { isUrn } from "../model/address.js";
import type { Coverage, Note } from "../model/coverage.js";
import { InputError } from "../model/errors.js";
import { LIMITS } from "../model/limits.js";
import type { InFlight } from "../model/operation.js";
import type { Position } from "../model/position.js";
import { Redactor } from "../redact/redactor.js";
import { Judge } from "./judge.js";
import type { Report, ScanHooks, ScanOptions } from "./options.js";
import { orderParts } from "./parts.js";

export type { Report, ScanHooks, ScanOptions };

/** Receives the events and secrets from a reader outside the scan, such as the reading thread. */
export interface FileListener {
  event: EventListener;
  secret: Found;
  plan?: Scan["loadRecordedPlan"];
  bytes?: ScanHooks["bytes"];
}

/** A custom reader of one log, such as one that follows a growing file or runs in another thread. */
export type ReadFile = (listener: FileListener) => Promise<FileSummary>;

export interface FileSummary {
  file: string;
  lines: number;
  /** Whether any line of the file had a known format. */
  recognised: boolean;
  truncated: boolean;
  /** The line counts of earlier files with this name, if the log was rotated. */
  rotated?: number[];
}

/** The whole pipeline for one set of inputs. Every command, and the library, drives it by one call of `read`. */
export class Scan {
  readonly redactor: Redactor;
  readonly reader: LogReader;
  private readonly judge: Judge;
  private readonly resources = new PulumiResources();
  private readonly files: Coverage["files"] = [];
  private truncated = false;
  private recognised = false;
  /** A plan's JSON was passed with the log. It replaces any plan that the log records. */
  private hasOutsidePlan = false;
  private plansLoaded: Promise<void> | undefined;

  constructor(
    private readonly options: ScanOptions = {},
    private readonly hooks: ScanHooks = {},
    /** Passed when several scans must use the same placeholder for a secret, as the two scans of `diff` do. */
    redactor?: Redactor,
  ) {
    const { config = {}, showSecrets, anonymize } = options;
    this.redactor = redactor ?? new Redactor({ showSecrets, anonymize, secretNames: config.secretNames });
    this.judge = new Judge(options, hooks, this.redactor);
    this.reader = new LogReader(this.judge.event, this.redactor.finder, this.resources);
  }

  /** Reads the plan and the protocol dumps that the options name, once. `read` calls this too. */
  loadPlans(): Promise<void> {
    this.plansLoaded ??= this.loadNamedPlans();
    return this.plansLoaded;
  }

  /** The parsers of plans and protocol dumps are loaded only if the options name any. */
  private async loadNamedPlans(): Promise<void> {
    const { plan, protoDir } = this.options;
    if (plan) await this.loadPlan(await fileSource(plan));
    if (!protoDir) return;
    const { readProtocolDumps } = await import("../ingest/plan/protocol.js");
    for (const change of await readProtocolDumps(protoDir, this.redactor.finder))
      this.judge.correlator.protocolChanges.add(change);
  }

  /** Reads a plan's JSON, and returns its number of lines. */
  async loadPlan(source: Source, options?: PlanOptions): Promise<number> {
    const plan = await this.readPlan(source, options);
    this.judge.givePlan(plan);
    this.hasOutsidePlan = true;
    return plan.lines;
  }

  /** Reads a plan that `run --save` recorded in the log. `end` is its last line. A damaged plan is skipped. */
  readonly loadRecordedPlan = async (lines: string[], end: Position): Promise<void> => {
    if (this.hasOutsidePlan) return;
    const source = streamSource(Readable.from([lines.join("\n")]), end.file);
    const plan = await this.readPlan(source, { firstLine: end.line - lines.length + 1 }).catch(() => undefined);
    if (plan) this.judge.givePlan(plan);
  };

  private async readPlan(source: Source, options?: PlanOptions): Promise<GivenPlan> {
    const { readPlanJson } = await import("../ingest/plan/json.js");
    // Deliver the pending events first, so that runs which have already ended do not get this plan.
    this.reader.deliver();
    return readPlanJson(source, this.redactor.finder, options);
  }

  /** Reads everything, and reports. Throws an `InputError` if the input is of no use. */
  async read(input: readonly Source[] | ReadFile): Promise<Report> {
    await this.loadPlans();
    const readers =
      typeof input === "function"
        ? [input]
        : (await this.logsAmong(input)).map((source) => () => this.readSource(source));
    const listener = {
      event: this.judge.event,
      secret: this.redactor.finder.found,
      plan: this.loadRecordedPlan,
      bytes: this.hooks.bytes,
    };
    for (const read of readers) {
      const { file, lines, recognised, truncated, rotated = [] } = await read(listener);
      this.files.push(...[...rotated, lines].map((lines) => ({ file, lines })));
      this.recognised ||= recognised;
      this.truncated ||= truncated;
    }
    return this.finish();
  }

  /** Adds a note about the input that its lines do not show, such as a full disk. */
  note(note: Note): void {
    this.judge.tally.note(note);
  }

  /** Records that the input is truncated. */
  cutOff(): void {
    this.truncated = true;
  }

  /**
   * Gives the wall-clock time in milliseconds, so that finished operations are checked even if the input goes quiet.
   */
  tick(now: number): void {
    this.judge.correlator.tick(now);
  }

  /**
   * The operations in progress, `ahead` milliseconds of wall-clock time after the last line. They are not redacted yet.
   */
  waits(ahead = 0): InFlight[] {
    return this.judge.correlator.waits(ahead);
  }

  /** The evidence that a finding would give on a wait, as sentences. It is not redacted yet. */
  factsOn(work: InFlight): readonly string[] {
    return this.judge.factsOn(work);
  }

  /** What has been found so far. */
  report(): Report {
    return this.judge.report(this.files);
  }

  /** Loads the sources that are plans, and returns the logs in the order in which to read them. */
  private async logsAmong(given: readonly Source[]): Promise<readonly Source[]> {
    const { correlator, tally } = this.judge;
    const logs: Source[] = [];
    let planFile: Coverage["files"][number] | undefined;
    for (const part of given) {
      const [isPlan, source] = await isPlanJson(part);
      if (!isPlan) logs.push(source);
      else if (tally.capture.hasGivenPlan)
        throw new InputError(`${source.name} is a second plan. Pass one plan at a time.`);
      else planFile = { file: source.name, lines: await this.loadPlan(source) };
    }
    if (planFile && !logs.length) {
      this.files.push(planFile);
      this.recognised = true;
    }
    const { sources, planned } = await orderParts(logs, this.redactor.finder, this.resources);
    correlator.givePlan(
      planned
        .filter(({ address }) => !isUrn(address) && !tally.capture.hasGivenPlan)
        .map((change) => ({ ...change, source: "given" })),
    );
    for (const change of planned) if (isUrn(change.address)) correlator.event({ type: "planned", change }, "");
    return sources;
  }

  private async readSource(source: Source): Promise<FileSummary> {
    const { reader } = this;
    reader.begin(source.name);
    await readLinesAndPlans(source, {
      onLine: (line) => reader.read(line),
      onOverlong: () => reader.skip(),
      onBytes: this.hooks.bytes,
      onCut: () => this.cutOff(),
      onPlan: (lines) => this.loadRecordedPlan(lines, { file: source.name, line: reader.line }),
    });
    reader.end();
    return { file: source.name, lines: reader.line, recognised: reader.recognised, truncated: false };
  }

  /** Judges what is still open, and reports. Throws an `InputError` if nothing was recognised. */
  private finish(): Report {
    const { file = "the input", lines = 0 } = this.files.at(-1) ?? {};
    const names = this.files.map((part) => part.file).join(", ") || file;
    if (this.files.every((part) => part.lines === 0)) {
      const cause = this.truncated ? "is a damaged gzip file" : "is empty";
      throw new InputError(`${names} ${cause}. Capture a log with: TF_LOG=DEBUG terraform apply 2>&1 | tee apply.log`);
    }
    if (!this.recognised) {
      const overlong = this.judge.tally.summary([]).notes.some(({ code }) => code === "limit")
        ? `, and a line longer than ${LIMITS.line / 2 ** 20} MiB`
        : "";
      throw new InputError(
        `${names} contains no Terraform, OpenTofu or Pulumi log or output${overlong}. Capture one with TF_LOG=DEBUG.`,
      );
    }
    this.judge.finish({ file, line: lines }, this.truncated);
    this.redactor.refusePastLimit();
    return this.report();
  }
}
