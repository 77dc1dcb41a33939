import { Correlator } from "../correlate/correlator.js";
import type { InFlight } from "../correlate/in-flight.js";
import type { RunSummary } from "../correlate/observer.js";
import { detect } from "../detectors/index.js";
import { readLines } from "../ingest/input/lines.js";
import { fileSource, type Source } from "../ingest/input/source.js";
import { PulumiResources } from "../ingest/pulumi/resources.js";
import { type EventListener, LogReader } from "../ingest/reader.js";
import type { Found } from "../ingest/secrets/credential.js";
import { isUrn } from "../model/address.js";
import type { Config } from "../model/config.js";
import type { Coverage, Note } from "../model/coverage.js";
import { InputError } from "../model/errors.js";
import type { Exchange } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import { PROOF, type ProvenFinding } from "../model/proof.js";
import type { Json } from "../model/value.js";
import { type Redacted, Redactor } from "../redact/redactor.js";
import { CoverageTally } from "./coverage.js";
import { Findings } from "./findings.js";
import { orderParts } from "./parts.js";
import { proofOf } from "./proof/proof.js";

export interface ScanOptions {
  /** The path of the output of `terraform show -json PLANFILE`. */
  plan?: string;
  /** The folder that `TF_LOG_SDK_PROTO_DATA_DIR` named. */
  protoDir?: string;
  /** Keep findings of severity `info`. */
  all?: boolean;
  showSecrets?: boolean;
  /** Give aliases to account, project and subscription ids, e-mail addresses and public IP addresses. */
  anonymize?: boolean;
  config?: Config;
  /** Keep with each finding the excerpt that proves it, which a Markdown report shows. */
  proof?: boolean;
}

/** For views that show more than the report, or show it sooner. Nothing that a hook gets is redacted yet. */
export interface ScanHooks {
  /** Each exchange, once it is final; not in the order of their lines. */
  exchange?(exchange: Exchange): void;
  /** Each judged operation with its shown and its hidden findings. One that failed may come again, with the same serial. */
  operation?(operation: Operation, findings: Finding[], harmless: Finding[]): void;
  /** Each run, once it has ended. */
  run?(summary: RunSummary): void;
  /** The size of each chunk of input, as stored. */
  bytes?(count: number): void;
}

export interface Report {
  findings: Redacted<Finding>[];
  coverage: Redacted<Coverage>;
}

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
  private readonly correlator: Correlator;
  private readonly findings: Findings;
  private readonly tally: CoverageTally;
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
    const { config = {}, all = false, showSecrets, anonymize } = options;
    this.redactor = redactor ?? new Redactor({ showSecrets, anonymize, secretNames: config.secretNames });
    this.tally = new CoverageTally(all);
    this.findings = new Findings(config, all);
    this.correlator = new Correlator(
      {
        exchange: (exchange) => {
          this.tally.exchange(exchange);
          this.redactor.finder.inExchange(exchange);
          this.redactor.learnIds(exchange);
          hooks.exchange?.(exchange);
        },
        operation: (operation) => {
          const found = detect(operation);
          this.tally.operation(operation, found);
          const { shown, harmless } = this.findings.take(operation, found);
          this.redactor.learnIds(operation.change, shown);
          if (options.proof) this.prove(operation, shown);
          hooks.operation?.(operation, shown, harmless);
        },
        note: (note) => this.tally.note(note),
        run: (run) => {
          this.tally.run(run);
          this.findings.endRun(run);
          hooks.run?.(run);
        },
      },
      config.aliases,
    );
    this.reader = new LogReader(
      (event, unit) => this.correlator.event(event, unit),
      this.redactor.finder,
      this.resources,
    );
  }

  /** Reads the plan and the protocol dumps that the options name. Their parsers are loaded only if there are any. */
  async loadPlans(): Promise<void> {
    const { plan, protoDir } = this.options;
    if (plan) await this.loadPlan(await fileSource(plan));
    if (!protoDir) return;
    const { readProtocolDumps } = await import("../ingest/plan/protocol.js");
    for (const change of await readProtocolDumps(protoDir, this.redactor.finder))
      this.correlator.protocolChanges.add(change);
  }

  async loadPlan(source: Source): Promise<void> {
    const { readPlanJson } = await import("../ingest/plan/json.js");
    this.tally.capture.hasGivenPlan = true;
    const { changes } = await readPlanJson(source, this.redactor.finder);
    this.correlator.givePlan(changes);
  }

  /** Reads everything, and reports. Throws an `InputError` if the input is of no use. */
  async read(given: readonly Source[]): Promise<Report> {
    await this.loadPlans();
    const { sources, planned } = await orderParts(given, this.redactor.finder, this.resources);
    this.correlator.givePlan(
      planned
        .filter(({ address }) => !isUrn(address) && !this.options.plan)
        .map((change) => ({ ...change, source: "given" })),
    );
    for (const change of planned) if (isUrn(change.address)) this.correlator.event({ type: "planned", change }, "");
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
      event: (event, unit) => this.correlator.event(event, unit),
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
    this.tally.note(note);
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
    this.correlator.tick(now);
  }

  /** The work in flight, `ahead` milliseconds on the wall after the last line. It is not redacted yet. */
  waits(ahead = 0): InFlight[] {
    return this.correlator.waits(ahead);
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
      const overlong = this.tally.summary(false).notes.some(({ code }) => code === "limit")
        ? `, and a line longer than ${LIMITS.line / 2 ** 20} MiB`
        : "";
      throw new InputError(
        `${names} holds no log or output of Terraform, OpenTofu or Pulumi${overlong}. Capture one with TF_LOG=DEBUG; a plan's JSON goes after --plan.`,
      );
    }
    this.correlator.finish({ file, line: lines }, this.truncated);
    this.redactor.refusePastLimit();
    return this.report();
  }

  /** What has been found so far. */
  report(): Report {
    const { tool, providers } = this.correlator;
    const findings = this.findings.list();
    // Only at DEBUG does a log say which plugins it starts.
    this.tally.capture.isDebug ||= providers.size > 0;
    const { verdict, notes, ...counts } = this.tally.summary(findings.some(({ severity }) => severity !== "info"));
    const { hidden, hiddenKinds, ignored } = this.findings;
    return {
      findings: findings.map((finding) => this.redactor.finding(finding)),
      coverage: this.redactor.coverage({
        verdict,
        files: this.files,
        tool,
        providers: [...providers.values()],
        ...counts,
        hidden,
        hidden_kinds: hiddenKinds.size,
        ignored,
        notes,
      }),
    };
  }

  private prove(operation: Operation, findings: ProvenFinding[]): void {
    const context = { tool: this.correlator.tool, findings, mask: (json: Json) => this.redactor.masked(json) };
    for (const finding of findings) finding[PROOF] = proofOf(operation, finding, context);
  }
}
