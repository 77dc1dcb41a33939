import { Correlator } from "../correlate/correlator.js";
import type { RunSummary } from "../correlate/observer.js";
import { detect } from "../detectors/index.js";
import type { GivenPlan } from "../ingest/plan/json.js";
import type { PlanStatus } from "../ingest/plan/json-status.js";
import type { Coverage } from "../model/coverage.js";
import type { LogEvent } from "../model/event.js";
import type { Exchange } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import type { Position } from "../model/position.js";
import { PROOF, type ProvenFinding } from "../model/proof.js";
import type { Json } from "../model/value.js";
import { proofOf } from "../proof/proof.js";
import type { Redactor } from "../redact/redactor.js";
import { CoverageTally } from "./coverage.js";
import { Findings } from "./findings.js";
import type { Report, ScanHooks, ScanOptions } from "./options.js";
import { PlanReviews } from "./plan-review.js";

/** Turns events into a report: correlates them, runs the rules, and keeps the findings and the coverage. */
export class Judge {
  readonly correlator: Correlator;
  readonly tally: CoverageTally;
  private readonly findings: Findings;
  private readonly reviews: PlanReviews;
  /** The units whose current run has printed a plan. */
  private readonly planning = new Set<string>();
  private givenStatus: PlanStatus | undefined;

  constructor(
    private readonly options: ScanOptions,
    private readonly hooks: ScanHooks,
    private readonly redactor: Redactor,
  ) {
    const { config = {}, all = false } = options;
    this.tally = new CoverageTally(all);
    this.findings = new Findings(config, all);
    this.reviews = new PlanReviews(
      config.aliases ?? [],
      (operation) => this.judge(operation),
      (note) => this.tally.note(note),
    );
    this.correlator = new Correlator(
      {
        exchange: (exchange) => this.exchange(exchange),
        operation: (operation) => {
          this.reviews.add(operation);
          this.judge(operation);
        },
        note: (note) => this.tally.note(note),
        run: (run) => this.endRun(run),
      },
      config.aliases,
    );
  }

  readonly event = (event: LogEvent, unit: string): void => {
    this.correlator.event(event, unit);
    if (event.type === "plan-start") {
      if (this.planning.has(unit)) this.reviews.planAgain(unit || undefined);
      this.planning.add(unit);
    } else if (event.type === "planned-actions") this.reviews.plannedActions(unit || undefined, event.count);
    else if (event.type === "request") this.tally.sawRequest = true;
  };

  givePlan({ changes, otherResources, status }: GivenPlan): void {
    this.givenStatus = status;
    this.reviews.givenActions = status.actions;
    this.tally.capture.hasGivenPlan = true;
    this.reviews.otherResources = otherResources;
    this.correlator.givePlan(changes);
  }

  finish(at: Position, truncated: boolean): void {
    this.correlator.finish(at, truncated);
    for (const note of this.givenStatus?.notes ?? []) this.tally.note(note);
    // A log that has errors words them better than the plan does.
    if (!this.findings.sawError) this.correlator.giveErrors(this.givenStatus?.errors ?? []);
    this.reviews.finish(this.tally.capture.hasGivenPlan);
  }

  report(files: Coverage["files"]): Report {
    const { tool, providers } = this.correlator;
    const findings = this.findings.list();
    // Only at DEBUG does a log say which plugins it starts.
    this.tally.capture.isDebug ||= providers.size > 0;
    const plan = this.reviews.summary(this.options.all === true);
    const { verdict, notes, ...counts } = this.tally.summary(findings, plan);
    const { hidden, hiddenKinds, ignored } = this.findings;
    const coverage = {
      verdict,
      files,
      tool,
      providers: [...providers.values()],
      ...counts,
      plan,
      hidden,
      hidden_kinds: hiddenKinds.size,
      ignored,
      notes,
    };
    return {
      findings: findings.map((finding) => this.redactor.finding(finding)),
      coverage: this.redactor.coverage(coverage),
    };
  }

  private exchange(exchange: Exchange): void {
    this.tally.exchange(exchange);
    this.redactor.finder.inExchange(exchange);
    this.redactor.learnIds(exchange);
    this.hooks.exchange?.(exchange);
  }

  private judge(operation: Operation): void {
    const found = detect(operation);
    this.tally.operation(operation, found);
    const { shown, harmless } = this.findings.take(operation, found);
    this.redactor.learnIds(operation.change, shown);
    if (this.options.proof) this.prove(operation, shown);
    this.hooks.operation?.(operation, shown, harmless);
  }

  private endRun(run: RunSummary): void {
    this.reviews.endRun(run, this.correlator.tool, this.planning.delete(run.unit ?? ""));
    this.tally.run(run);
    this.findings.endRun(run);
    this.hooks.run?.(run);
  }

  private prove(operation: Operation, findings: ProvenFinding[]): void {
    const context = { tool: this.correlator.tool, findings, mask: (json: Json) => this.redactor.masked(json) };
    for (const finding of findings) finding[PROOF] = proofOf(operation, finding, context);
  }
}
