import { isSerial } from "../detectors/failure/failure.js";
import { hasNoApi } from "../detectors/provider-logging.js";
import { partsOf } from "../model/address.js";
import {
  type Coverage,
  limitNote,
  type Note,
  type NoteCode,
  type PlanSummary,
  type UncheckedValue,
} from "../model/coverage.js";
import type { Exchange, HttpMessage } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";
import { LIMITS } from "../model/limits.js";
import type { Apply } from "../model/operation.js";
import { inconsistenciesOf, lostProvider, type Operation, workOf } from "../model/operation.js";
import type { Outcome, RunEnding, RunSummary } from "../model/run.js";
import { counted, detach } from "../model/text.js";
import type { ApplyTraces } from "../model/trace.js";
import { type Capture, gapNote, gapOf, nextPlanStep, noteWithStep } from "./gaps.js";
import { RefusalNotes } from "./refusal-notes.js";
import { NamedValues, UncheckedChanges } from "./unchecked-changes.js";
import { countValues } from "./values.js";

/** These notes can come twice: from a plan and its apply, or from the console and the plan's JSON. */
const REPEATED = new Set<NoteCode>(["deferred", "check-failed", "action-failed"]);

/** A run with only these notes can still be clean. */
const HARMLESS_NOTES = new Set<NoteCode>(["unconfirmable", "retries", "follows"]);

type Counts = Omit<Coverage, "files" | "plan" | "tool" | "providers" | "hidden" | "hidden_kinds" | "ignored">;

/** Counts what a scan saw, says what it could not check, and gives the verdict. */
export class CoverageTally {
  readonly capture: Capture = {
    isDebug: false,
    hasGivenPlan: false,
    wasSerial: false,
    hasNextPlan: false,
    versions: new Map(),
  };
  private requests = 0;
  private changed = 0;
  private compared = 0;
  /** The changes that failed, and so have nothing to compare. */
  private failed = 0;
  private verified = 0;
  private lastChangingRun = 0;
  private readonly outcomes: Outcome[] = [];
  private readonly refusals = new RefusalNotes();
  private planned = 0;
  private confirmed = 0;
  private runs = 0;
  private sawUnplacedChange = false;
  /** An exchange is counted only once it is final, which may be after its change has closed. */
  sawRequest = false;
  private sawError = false;
  private planMismatch: string | undefined;
  private readonly open = new UncheckedChanges();
  private unchecked: UncheckedValue[] = [];
  private readonly unconfirmable = new NamedValues();
  private written = 0;
  private returnedAsSent = 0;
  private readonly notes: Note[] = [];
  private readonly noted = new Map<NoteCode, number>();
  private readonly repeatable = new Set<string>();

  /** With `listsValues`, each value that could not be checked is kept. */
  constructor(private readonly listsValues: boolean) {}

  exchange(exchange: Exchange): void {
    this.requests++;
    this.refusals.exchange(exchange);
    this.capture.isDebug = true;
    this.body(exchange.request);
    if (exchange.response) this.body(exchange.response);
    this.sawUnplacedChange ||= !exchange.address && exchange.intent === "write";
  }

  operation(operation: Operation, traces: ApplyTraces, findings: readonly Finding[]): void {
    for (const { problem } of traces.traces)
      if (problem?.tooDeep) this.note(limitNote("a deeply nested value", LIMITS.nesting, problem.at));
    this.sawError ||= operation.errors.length > 0 || (operation.kind === "message" && !!operation.panic);
    this.sawUnplacedChange ||= !workOf(operation)?.action && inconsistenciesOf(operation, "result").length > 0;
    this.refusals.operation(operation);
    if (operation.kind !== "apply" || operation.revision > 0) return;
    this.lastChangingRun = operation.run;
    this.capture.hasNextPlan = false;
    this.capture.wasSerial = isSerial(operation.command);
    if (operation.action !== "Create" && operation.action !== "Update") return;
    if (operation.errors.length || lostProvider(operation)) this.failed++;
    else if (hasNoApi(partsOf(operation.address ?? "").provider)) this.compared++;
    else this.change(operation, traces, findings);
  }

  note(note: Note): void {
    if (REPEATED.has(note.code)) {
      if (this.repeatable.has(note.message)) return;
      this.repeatable.add(note.message);
    }
    const count = (this.noted.get(note.code) ?? 0) + 1;
    this.noted.set(note.code, count);
    if (count <= LIMITS.notes) this.notes.push(note);
  }

  /** A change that a later plan does not have again counts as checked, whatever its provider logs. */
  ending({ number, unit, outcomes, isUnchanged }: RunEnding): void {
    this.outcomes.push(...outcomes);
    if (!isUnchanged) return;
    this.capture.hasNextPlan = number > this.lastChangingRun;
    this.verified += this.open.settle(unit, number, isUnchanged);
    this.unchecked = this.unchecked.filter((value) => value.unit !== unit || !isUnchanged(value.address));
  }

  run({ changed, planMismatch, printsGivenPlan }: RunSummary): void {
    this.runs++;
    this.changed += changed;
    if (changed || !this.changed || printsGivenPlan) this.planMismatch = planMismatch;
  }

  /**
   * Nearly every note means that something failed or was not checked, which makes the run inconclusive. `unexplained`
   * counts the planned changes that may come back, in the last plan or in an earlier one.
   */
  summary(findings: readonly Finding[], plan?: PlanSummary, unexplained = 0): Counts {
    // A failed action's note ends with its reason.
    const isFinding = ({ code, message }: Note): boolean =>
      findings.some(
        (finding) =>
          finding.message === message ||
          (code === "action-failed" &&
            [finding.message, ...(finding.details ?? [])].join(" ").includes(message.slice(message.indexOf(": ") + 2))),
      );
    const notes = [...this.notes.filter((note) => !isFinding(note)), ...this.closingNotes(plan, unexplained)];
    const uncompared = this.failed + this.open.count;
    const isClean =
      notes.every(({ code }) => HARMLESS_NOTES.has(code)) &&
      !uncompared &&
      !this.sawError &&
      !findings.some(({ doubtful }) => doubtful);
    const hasFindings = findings.some(({ severity }) => severity !== "info");
    return {
      verdict: hasFindings ? "findings" : isClean ? "clean" : "inconclusive",
      runs: this.runs,
      outcomes: [...this.outcomes],
      changed_resources: this.changed,
      compared_resources: this.compared + this.verified,
      verified_resources: this.verified || undefined,
      unchecked_resources: uncompared,
      planned_values: this.planned,
      confirmed_values: this.confirmed,
      written_values: this.written || undefined,
      returned_as_sent: this.written ? this.returnedAsSent : undefined,
      unchecked_values: this.listsValues ? this.unchecked : undefined,
      requests: this.requests,
      notes,
    };
  }

  private body({ body, at }: HttpMessage): void {
    if (body.document?.tooDeep) this.note(limitNote("the deepest levels of a body", LIMITS.nesting, at));
  }

  private change(operation: Apply, traces: ApplyTraces, findings: readonly Finding[]): void {
    const { address = "", unit, action } = operation;
    const { confirmed, wrong, unchecked } = countValues(operation, traces, findings);
    const gap = gapOf(operation, traces, this.sawRequest);
    this.planned += confirmed + wrong + unchecked.length;
    this.confirmed += confirmed;
    if (this.listsValues)
      for (const { attribute, reason } of unchecked)
        this.unchecked.push({ address: detach(address), unit, attribute, reason });
    this.written += traces.written.sent;
    this.returnedAsSent += traces.written.returned;
    const attributes = gap ? [] : unchecked.flatMap(({ attribute, isInDoubt }) => (isInDoubt ? attribute : []));
    // An update whose new values were all unknown in the plan has nothing to confirm.
    const hasShown = confirmed + wrong + unchecked.length > 0 || action === "Create";
    if (!gap && !attributes.length && hasShown) this.compared++;
    else this.open.add({ unit, address, gap, attributes, run: operation.run });
    for (const { attribute, isInDoubt } of gap ? [] : unchecked)
      if (!isInDoubt) this.unconfirmable.add(address, attribute);
  }

  private *closingNotes(plan: PlanSummary | undefined, unexplained: number): Generator<Note> {
    for (const [code, count] of this.noted) {
      if (count > LIMITS.notes)
        yield { code, message: `${counted(count - LIMITS.notes, "more note")} of the kind "${code}" left out.` };
    }
    if (this.planMismatch) {
      const message = `The plan file does not match this log (${this.planMismatch}), so it was not used. Pass the plan that this run applied.`;
      yield { code: "foreign-plan", message };
    }
    yield* this.refusals.notes(this.sawError || this.outcomes.some(({ outcome }) => outcome !== "unknown"));
    for (const [code, affected] of this.open.byGap()) {
      const changes = affected.count === 1 && this.changed === 1 ? "the change" : counted(affected.count, "change");
      yield gapNote(code, affected, changes, this.capture);
    }
    const inDoubt = this.open.valuesInDoubt();
    if (inDoubt.count) {
      const alias = "If the API uses an unrelated name for an attribute, add an alias to .tflog-scan.json.";
      yield noteWithStep(
        "no-field",
        `${counted(inDoubt.count, "planned value")} could not be found in any response: ${inDoubt.listed}. ${alias}`,
        nextPlanStep(this.capture),
      );
    }
    if (this.unconfirmable.count) {
      const { count, listed } = this.unconfirmable;
      const message = `${counted(count, "planned value")} cannot be checked, because the API does not return secrets and provider-only settings: ${listed}.`;
      yield { code: "unconfirmable", message };
    }
    const open = Math.max(unexplained, (plan?.unknown ?? 0) + (plan?.presumed ?? 0));
    if (open) {
      const lack = `These inputs cannot show whether ${counted(open, "planned change")} will come back.`;
      yield noteWithStep(
        "unexplained",
        lack,
        "To see whether a change comes back, scan the log of the last apply together with this one, or use `tflog-scan run --verify` for the next apply.",
      );
    }
    if (this.changed || plan) return;
    if (this.sawUnplacedChange) {
      const step = `To check the planned values, capture the whole run with ${this.capture.isDebug ? "" : "TF_LOG=DEBUG and "}2>&1.`;
      yield noteWithStep(
        "no-windows",
        "The log does not show which resources were changed, so no planned value was checked.",
        step,
      );
    } else if (!this.sawError) {
      yield { code: "no-apply", message: "The log shows no change being applied, so there were no values to check." };
    }
  }
}
