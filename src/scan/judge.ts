import { Correlator } from "../correlate/correlator.js";
import type { Detection } from "../detectors/detect.js";
import { detectInOperation, detectInPlan } from "../detectors/detect.js";
import { gather } from "../detectors/failure/gather.js";
import { unfinishedNotes } from "../detectors/unfinished-notes.js";
import { lastAnswerText } from "../detectors/wait-text.js";
import type { GivenPlan } from "../ingest/plan/json.js";
import type { PlanStatus } from "../ingest/plan/json-status.js";
import type { Coverage } from "../model/coverage.js";
import type { LogEvent } from "../model/event.js";
import type { Exchange } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";
import type { InFlight, Operation, ResourcePlan } from "../model/operation.js";
import type { Position } from "../model/position.js";
import type { ProofPart } from "../model/proof.js";
import { PROOF, type ProvenFinding } from "../model/proof.js";
import type { PlanReview } from "../model/review.js";
import type { RunSummary } from "../model/run.js";
import { type ApplyTraces, NO_TRACES } from "../model/trace.js";
import type { Json } from "../model/value.js";
import type { ProofContext } from "../proof/proof.js";
import { proofOfOperation, proofOfPlan } from "../proof/proof.js";
import type { Redactor } from "../redact/redactor.js";
import { traceApply } from "../trace/apply.js";
import { History } from "../trace/history.js";
import { CoverageTally } from "./coverage.js";
import { Findings } from "./findings.js";
import { LaterRuns } from "./later-runs.js";
import type { Report, ScanHooks, ScanOptions } from "./options.js";
import { PlanReviews } from "./plan-review.js";

/** Turns events into a report: correlates them, runs the rules, and keeps the findings and the coverage. */
export class Judge {
  readonly correlator: Correlator;
  readonly tally: CoverageTally;
  private readonly findings: Findings;
  private readonly laterRuns = new LaterRuns();
  private readonly reviews: PlanReviews;
  private readonly histories = new Map<string | undefined, History>();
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
      (unit) => this.historyOf(unit),
      (plan, review) => this.plan(plan, review),
      (note) => this.tally.note(note),
    );
    this.correlator = new Correlator({
      exchange: (exchange) => this.exchange(exchange),
      operation: (operation) => this.operation(operation),
      plan: (plan) => {
        this.reviews.add(plan);
        this.plan(plan);
      },
      note: (note) => this.tally.note(note),
      ending: (ending) => {
        for (const note of unfinishedNotes(ending)) this.tally.note(note);
        this.tally.ending(ending);
        this.laterRuns.ended(ending);
      },
      run: (run) => this.endRun(run),
    });
    this.tally.capture.versions = this.correlator.providers;
  }

  readonly event = (event: LogEvent, unit: string): void => {
    this.correlator.event(event, unit);
    if (event.type === "plan-start") {
      if (this.planning.has(unit)) this.reviews.planAgain(unit || undefined);
      this.planning.add(unit);
    } else if (event.type === "plan-end" && event.result === "empty") this.planning.add(unit);
    else if (event.type === "planned-actions") this.reviews.plannedActions(unit || undefined, event.count);
    else if (event.type === "value-change")
      this.reviews.valueChange(unit || undefined, event.resourceType, event.attribute);
    else if (event.type === "verification") this.reviews.isVerifying = true;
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
    // The log's errors have more detail than those in the plan's JSON.
    if (!this.findings.sawError) this.correlator.giveErrors(this.givenStatus?.errors ?? []);
    this.reviews.finish(this.tally.capture.hasGivenPlan);
  }

  report(files: Coverage["files"]): Report {
    const { tool, providers } = this.correlator;
    const findings = this.findings.list();
    // Only at DEBUG does a log say which plugins it starts.
    this.tally.capture.isDebug ||= providers.size > 0;
    const plan = this.reviews.summary(this.options.all === true);
    const { verdict, notes, ...counts } = this.tally.summary(findings, plan, this.reviews.unexplainedCount);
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

  factsOn({ snapshot, wait }: InFlight): readonly string[] {
    const operation = snapshot?.();
    if (!operation) return [];
    // An empty history is used so that the final report does not depend on when this was called.
    const traces = this.tracesOf(operation, new History());
    return gather(operation, traces, lastAnswerText(wait), undefined, wait).facts;
  }

  private tracesOf(operation: Operation, history: History): ApplyTraces {
    return operation.kind === "apply" ? traceApply(operation, history, this.options.config?.aliases) : NO_TRACES;
  }

  private exchange(exchange: Exchange): void {
    this.tally.exchange(exchange);
    this.redactor.finder.inExchange(exchange);
    this.redactor.learnIds(exchange);
    this.hooks.exchange?.(exchange);
  }

  /** Traces a closed operation, and runs the rules on it. */
  private operation(operation: Operation): void {
    const history = this.historyOf(operation.unit);
    const traces = this.tracesOf(operation, history);
    if (operation.run > 0) history.add(operation);
    this.reviews.revisited(operation);
    const detections = detectInOperation(operation, traces);
    this.tally.operation(
      operation,
      traces,
      detections.filter((detection) => "severity" in detection),
    );
    const shown = this.keep(operation, detections, (finding, context) =>
      proofOfOperation(operation, traces, finding, context),
    );
    if (operation.errors.length || operation.wait || (operation.kind === "message" && operation.panic))
      this.laterRuns.failed(operation.id, shown);
    this.hooks.operation?.(operation, traces, shown);
  }

  private plan(plan: ResourcePlan, review?: PlanReview): void {
    this.keep(plan, detectInPlan(plan, review), (finding, context) => proofOfPlan(plan, review, finding, context));
  }

  /** Adds findings to the report, with their proofs if those are wanted. Returns the ones that are shown. */
  private keep(
    source: Operation | ResourcePlan,
    detections: readonly Detection[],
    prove: (finding: Finding, context: ProofContext) => ProofPart[],
  ): Finding[] {
    const { shown, harmless } = this.findings.take(source, detections);
    if (this.correlator.tool?.name === "OpenTofu")
      for (const finding of shown) finding.advice = finding.advice.replaceAll("`terraform ", "`tofu ");
    for (const finding of shown) {
      const block = finding.attribute && !finding.source && this.options.locate?.(finding);
      if (block) finding.source = block;
    }
    this.redactor.learnIds(source.kind === "message" ? undefined : source.change, shown);
    if (this.options.proof) {
      const context = { tool: this.correlator.tool, findings: shown, mask: (json: Json) => this.redactor.masked(json) };
      for (const finding of shown as ProvenFinding[]) finding[PROOF] = prove(finding, context);
    }
    this.hooks.findings?.(source, shown, harmless);
    return shown;
  }

  private historyOf(unit: string | undefined): History {
    const history = this.histories.get(unit) ?? new History();
    this.histories.set(unit, history);
    return history;
  }

  private endRun(run: RunSummary): void {
    this.reviews.endRun(run, this.correlator.tool, this.planning.delete(run.unit ?? ""));
    this.historyOf(run.unit).endRun(run.changed > 0);
    this.tally.run(run);
    this.findings.endRun(run);
    this.hooks.run?.(run);
  }
}
