import { hasNoApi } from "../detectors/provider-logging.js";
import { partsOf, withoutKeys } from "../model/address.js";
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
import type { RunSummary } from "../model/run.js";
import { counted, detach } from "../model/text.js";
import type { ApplyTraces } from "../model/trace.js";
import { addToGap, type Capture, type ChangesWithGap, type CoverageGap, describeGap, gapOf } from "./gaps.js";
import { countValues } from "./values.js";

/** The note counts the rest, and `--all` lists them. */
const MOST_NAMED = 3;

/** A plan and its apply, or the console and the plan's JSON, both give these. */
const REPEATED = new Set<NoteCode>(["deferred", "check-failed", "action-failed"]);

function listed(names: ReadonlySet<string>): string {
  return `${[...names].slice(0, MOST_NAMED).join(", ")}${names.size > MOST_NAMED ? " and others" : ""}`;
}

type Counts = Omit<Coverage, "files" | "plan" | "tool" | "providers" | "hidden" | "hidden_kinds" | "ignored">;

/** Counts what a scan saw, says what it could not check, and gives the verdict. */
export class CoverageTally {
  readonly capture: Capture = { isDebug: false, hasGivenPlan: false };
  private requests = 0;
  private changed = 0;
  private compared = 0;
  private uncompared = 0;
  private planned = 0;
  private confirmed = 0;
  private runs = 0;
  private sawUnplacedChange = false;
  /** Exchanges are counted only when they are final, which may be after their change is. */
  sawRequest = false;
  private sawError = false;
  private planMismatch: string | undefined;
  private readonly gaps = new Map<CoverageGap, ChangesWithGap>();
  private readonly unchecked: UncheckedValue[] = [];
  private readonly unseen = { count: 0, names: new Set<string>() };
  private readonly unconfirmable = { count: 0, names: new Set<string>() };
  private written = 0;
  private returnedAsSent = 0;
  private readonly notes: Note[] = [];
  private readonly noted = new Map<NoteCode, number>();
  private readonly repeatable = new Set<string>();

  /** With `listsValues`, each value that could not be checked is kept. */
  constructor(private readonly listsValues: boolean) {}

  exchange(exchange: Exchange): void {
    this.requests++;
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
    if (operation.kind !== "apply" || operation.revision > 0) return;
    if (operation.action !== "Create" && operation.action !== "Update") return;
    if (operation.errors.length || lostProvider(operation)) this.uncompared++;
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

  run({ changed, planMismatch }: RunSummary): void {
    this.runs++;
    this.changed += changed;
    if (changed || !this.changed) this.planMismatch = planMismatch;
  }

  /** Every note but `unconfirmable` says that something failed or was not checked, so that the run is not clean. */
  summary(findings: readonly Finding[], plan?: PlanSummary): Counts {
    const isFinding = ({ message }: Note): boolean => findings.some((finding) => finding.message === message);
    const notes = [...this.notes.filter((note) => !isFinding(note)), ...this.closingNotes(plan)];
    const isClean =
      notes.every(({ code }) => code === "unconfirmable") &&
      !this.uncompared &&
      !this.sawError &&
      !findings.some(({ doubtful }) => doubtful);
    const hasFindings = findings.some(({ severity }) => severity !== "info");
    return {
      verdict: hasFindings ? "findings" : isClean ? "clean" : "inconclusive",
      runs: this.runs,
      changed_resources: this.changed,
      compared_resources: this.compared,
      unchecked_resources: this.uncompared,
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
    // An update whose new values were all unknown in the plan has shown nothing.
    if (
      !gap &&
      !unchecked.some(({ isInDoubt }) => isInDoubt) &&
      (confirmed + wrong + unchecked.length > 0 || action === "Create")
    )
      this.compared++;
    else this.uncompared++;
    if (gap) this.gaps.set(gap, addToGap(this.gaps.get(gap), operation));
    else {
      for (const { attribute, isInDoubt } of unchecked) {
        const values = isInDoubt ? this.unseen : this.unconfirmable;
        values.count++;
        if (values.names.size <= MOST_NAMED) values.names.add(`${partsOf(address).type}.${withoutKeys(attribute)}`);
      }
    }
  }

  private *closingNotes(plan: PlanSummary | undefined): Generator<Note> {
    for (const [code, count] of this.noted) {
      if (count > LIMITS.notes)
        yield { code, message: `${counted(count - LIMITS.notes, "more note")} of the kind "${code}" left out.` };
    }
    if (this.planMismatch) {
      const message = `The given plan does not belong to this log (${this.planMismatch}), so it was not used. Give the plan that this run applied.`;
      yield { code: "foreign-plan", message };
    }
    for (const [code, affected] of this.gaps) {
      const changes = affected.count === 1 && this.changed === 1 ? "the change" : counted(affected.count, "change");
      yield { code, message: describeGap(code, affected, changes, this.capture) };
    }
    if (this.unseen.count) {
      const { count, names } = this.unseen;
      const more = this.listsValues
        ? "A field of an unrelated name needs an alias in the configuration."
        : "--all gives the reasons.";
      yield {
        code: "no-field",
        message: `No response confirms ${counted(count, "planned value")}, of ${listed(names)}. ${more}`,
      };
    }
    if (this.unconfirmable.count) {
      const { count, names } = this.unconfirmable;
      const message = `${counted(count, "planned value")} cannot be read back from the API, such as a secret or a setting of the provider: ${listed(names)}.`;
      yield { code: "unconfirmable", message };
    }
    if (plan?.unknown) {
      const more = this.listsValues ? "" : " --all says why.";
      const message = `These inputs cannot show whether ${counted(plan.unknown, "planned change")} will come back. The log of the apply and the plan after it would.${more}`;
      yield { code: "unexplained", message };
    }
    if (this.changed || plan) return;
    if (this.sawUnplacedChange) {
      const capture = this.capture.isDebug
        ? "Capture the whole run, with 2>&1."
        : "Capture the whole run with TF_LOG=DEBUG and 2>&1.";
      yield {
        code: "no-windows",
        message: `The log does not show which resources were changed, so no planned value was checked. ${capture}`,
      };
    } else if (!this.sawError) {
      yield { code: "no-apply", message: "The log shows no change being applied, so no value could be followed." };
    }
  }
}
