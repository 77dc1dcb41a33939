import type { InFlight } from "../correlate/in-flight.js";
import { readLines } from "../ingest/input/lines.js";
import { fileSource, type Source } from "../ingest/input/source.js";
import { isPlanJson } from "../ingest/plan/sniff.js";
import { PulumiResources } from "../ingest/pulumi/resources.js";
import { type EventListener, LogReader } from "../ingest/reader.js";
import type { Found } from "../ingest/secrets/credential.js";
import { isUrn } from "../model/address.js";
import type { Coverage, Note } from "../model/coverage.js";
import { InputError } from "../model/errors.js";
import { LIMITS } from "../model/limits.js";
import { Redactor } from "../redact/redactor.js";
import { Judge } from "./judge.js";
import type { Report, ScanHooks, ScanOptions } from "./options.js";
import { orderParts } from "./parts.js";

export type { Report, ScanHooks, ScanOptions };

/** Takes what a reader that is not the scan's own finds in a file. */
export interface FileListener {
  event: EventListener;
  secret: Found;
  bytes?: ScanHooks["bytes"];
}

/** Reads one file somewhere else, such as in another thread. */
export type ReadFile = (listener: FileListener) => Promise<FileSummary>;

export interface FileSummary {
  file: string;
  lines: number;
  /** Whether anything in it was of a known format. */
  recognised: boolean;
  truncated: boolean;
}

/** The whole pipeline for one set of inputs. `read` drives it from sources; live input drives `reader` itself. */
export class Scan {
  readonly redactor: Redactor;
  readonly reader: LogReader;
  private readonly judge: Judge;
  private readonly resources = new PulumiResources();
  private readonly files: Coverage["files"] = [];
  private truncated = false;
  private recognised = false;

  constructor(
    private readonly options: ScanOptions = {},
    private readonly hooks: ScanHooks = {},
    /** Given where several scans must hide a secret behind one placeholder. */
    redactor?: Redactor,
  ) {
    const { config = {}, showSecrets, anonymize } = options;
    this.redactor = redactor ?? new Redactor({ showSecrets, anonymize, secretNames: config.secretNames });
    this.judge = new Judge(options, hooks, this.redactor);
    this.reader = new LogReader(this.judge.event, this.redactor.finder, this.resources);
  }

  /** Reads the plan and the protocol dumps that the options name. Their parsers are loaded only if there are any. */
  async loadPlans(): Promise<void> {
    const { plan, protoDir } = this.options;
    if (plan) await this.loadPlan(await fileSource(plan));
    if (!protoDir) return;
    const { readProtocolDumps } = await import("../ingest/plan/protocol.js");
    for (const change of await readProtocolDumps(protoDir, this.redactor.finder))
      this.judge.correlator.protocolChanges.add(change);
  }

  /** Returns the number of its lines. */
  async loadPlan(source: Source): Promise<number> {
    const { readPlanJson } = await import("../ingest/plan/json.js");
    const plan = await readPlanJson(source, this.redactor.finder);
    this.judge.givePlan(plan);
    return plan.lines;
  }

  /** Reads everything, and reports. Throws an `InputError` if the input is of no use. */
  async read(given: readonly Source[]): Promise<Report> {
    await this.loadPlans();
    const logs: Source[] = [];
    let planFile: Coverage["files"][number] | undefined;
    for (const part of given) {
      const [isPlan, source] = await isPlanJson(part);
      if (!isPlan) logs.push(source);
      else if (this.judge.tally.capture.hasGivenPlan)
        throw new InputError(`${source.name} is a second plan. Give one plan at a time.`);
      else planFile = { file: source.name, lines: await this.loadPlan(source) };
    }
    if (planFile && !logs.length) {
      this.files.push(planFile);
      this.recognised = true;
    }
    const { sources, planned } = await orderParts(logs, this.redactor.finder, this.resources);
    this.judge.correlator.givePlan(
      planned
        .filter(({ address }) => !isUrn(address) && !this.judge.tally.capture.hasGivenPlan)
        .map((change) => ({ ...change, source: "given" })),
    );
    for (const change of planned)
      if (isUrn(change.address)) this.judge.correlator.event({ type: "planned", change }, "");
    const { reader } = this;
    for (const source of sources) {
      reader.begin(source.name);
      await readLines(source, {
        onLine: (line) => reader.read(line),
        onOverlong: () => reader.skip(),
        onBytes: this.hooks.bytes,
        onCut: () => this.cutOff(),
      });
      this.endFile(source.name);
    }
    return this.finish();
  }

  /** The same for one file that is read somewhere else. */
  async readWith(read: ReadFile): Promise<Report> {
    await this.loadPlans();
    const { file, lines, recognised, truncated } = await read({
      event: this.judge.event,
      secret: this.redactor.finder.found,
      bytes: this.hooks.bytes,
    });
    this.files.push({ file, lines });
    this.recognised = recognised;
    this.truncated = truncated;
    return this.finish();
  }

  /** Says something of the input that its lines do not show. */
  note(note: Note): void {
    this.judge.tally.note(note);
  }

  /** The input is known to have lost its end. */
  cutOff(): void {
    this.truncated = true;
  }

  /** Ends the file that `reader.begin` started. */
  endFile(file: string): void {
    this.reader.end();
    this.files.push({ file, lines: this.reader.line });
    this.recognised = this.reader.recognised;
  }

  /** Tells the time on the wall, in milliseconds, so that what has ended is judged even if the input goes quiet. */
  tick(now: number): void {
    this.judge.correlator.tick(now);
  }

  /** The work in flight, `ahead` milliseconds on the wall after the last line. It is not redacted yet. */
  waits(ahead = 0): InFlight[] {
    return this.judge.correlator.waits(ahead);
  }

  /** Judges what is still open, and reports. Throws an `InputError` if nothing was recognised. */
  finish(): Report {
    const { file = "the input", lines = 0 } = this.files.at(-1) ?? {};
    const names = this.files.map((part) => part.file).join(", ") || file;
    if (this.files.every((part) => part.lines === 0)) {
      const cause = this.truncated ? "is damaged gzip" : "is empty";
      throw new InputError(`${names} ${cause}. Capture a log with: TF_LOG=DEBUG terraform apply 2>&1 | tee apply.log`);
    }
    if (!this.recognised) {
      const overlong = this.judge.tally.summary([]).notes.some(({ code }) => code === "limit")
        ? `, and a line longer than ${LIMITS.line / 2 ** 20} MiB`
        : "";
      throw new InputError(
        `${names} holds no log or output of Terraform, OpenTofu or Pulumi${overlong}. Capture one with TF_LOG=DEBUG.`,
      );
    }
    this.judge.finish({ file, line: lines }, this.truncated);
    this.redactor.refusePastLimit();
    return this.report();
  }

  /** What has been found so far. */
  report(): Report {
    return this.judge.report(this.files);
  }
}
