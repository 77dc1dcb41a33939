// The verdict, the counts, and what could not be checked.
import {
  CHANGE_KINDS,
  type ChangeKind,
  type Coverage,
  type Note,
  type NoteCode,
  type PlanSummary,
} from "../model/coverage.js";
import type { Finding } from "../model/finding.js";
import { counted, withCommas } from "../model/text.js";
import type { Report } from "../scan/scan.js";
import { clipPath, packed, type Style, wrap } from "./layout.js";
import { lastOutcomes } from "./outcome.js";
import { printable } from "./printable.js";

/** The notes that say only what could not be checked. The verdict's line sums them up. */
const GAPS = new Set<NoteCode>([
  "no-plan",
  "no-traffic",
  "no-bodies",
  "no-field",
  "unconfirmable",
  "no-windows",
  "no-apply",
  "unexplained",
  "unattributed",
]);

function couldNotBe(done: string, part: number, whole: number, noun: string): string {
  if (part < whole) return `${withCommas(part)} of ${counted(whole, noun)} could not be ${done}`;
  return whole === 1 ? `the ${noun} could not be ${done}` : `none of the ${counted(whole, noun)} could be ${done}`;
}

function whatIsOpen(coverage: Coverage): string {
  const { plan, notes, changed_resources: changed, unchecked_resources: unchecked = 0 } = coverage;
  const { planned_values: planned = 0, confirmed_values: confirmed = 0 } = coverage;
  const has = (...codes: string[]): boolean => notes.some(({ code }) => codes.includes(code));
  if (has("action-failed")) return "an action failed";
  if (has("check-failed")) return "a check block failed";
  if (has("cut-off", "in-flight")) return "the log ends before the run does";
  if (has("same-value")) return "an update shows no real difference";
  if (has("deferred")) return "a part of the plan is deferred";
  if (plan?.unknown && !unchecked)
    return `${couldNotBe("explained", plan.unknown, plan.changes, "planned change")} (see --all)`;
  if (plan?.presumed && !unchecked)
    return `a plan alone cannot show whether ${plan.presumed === 1 ? "its change" : "its changes"} will come back after the apply`;
  if (
    unchecked &&
    has("no-field") &&
    notes.every(({ code }) => code === "no-field" || code === "unconfirmable") &&
    confirmed
  )
    return couldNotBe("checked", planned - confirmed, planned, "planned value");
  if (unchecked)
    return couldNotBe(confirmed ? "fully checked" : "checked", unchecked, Math.max(changed, unchecked), "change");
  return has("no-apply", "no-windows") ? "no change could be checked" : "not everything could be checked";
}

function headlineOf({ findings, coverage }: Report): string {
  const count = (severity: Finding["severity"]): number =>
    findings.filter((finding) => finding.severity === severity && !finding.restated).length;
  const [errors, warnings] = [count("error"), count("warning")];
  if (errors || warnings)
    return [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean).join(", ");
  const doubts = findings.filter(({ doubtful }) => doubtful).length;
  if (doubts) return `No definite problem, but ${counted(doubts, "change")} may come back in every plan`;
  return coverage.verdict === "clean" ? "No problems found" : `Nothing found, but ${whatIsOpen(coverage)}`;
}

const KIND_PHRASES: Record<ChangeKind, string> = {
  phantom: "recurring",
  unknown: "unexplained",
  drift: "undoing a change made outside Terraform (see --all)",
  edit: "from your edits",
  follows: "caused by another change",
};

function describePlan(plan: PlanSummary): string {
  if (!plan.changes) return "no planned change";
  const kinds = CHANGE_KINDS.filter((kind) => plan[kind]).map(
    (kind) => `${withCommas(plan[kind])} ${kind === "edit" && plan.presumed ? "probably " : ""}${KIND_PHRASES[kind]}`,
  );
  return `${counted(plan.changes, "planned change")}: ${kinds.join(", ")}`;
}

/** Accounts for every value, so that one which was not checked is not mistaken for one that is wrong. */
function describeValues(total: number, confirmed: number, noun: string, hasFindings: boolean): string {
  const rest = `${withCommas(total - confirmed)} ${hasFindings ? "wrong or not checked" : "not checked"}`;
  if (confirmed === total) return `${withCommas(total)} of ${counted(total, noun)} confirmed`;
  return `${counted(total, noun)}: ${withCommas(confirmed)} confirmed, ${rest}`;
}

function tallies({ findings, coverage }: Report, isFull: boolean): string[] {
  const { plan, hidden, hidden_kinds: kinds = 1, ignored, runs, changed_resources: changed, requests } = coverage;
  const { planned_values: planned = 0, confirmed_values: confirmed = 0, verified_resources: verified } = coverage;
  const infos = findings.filter(({ severity, doubtful }) => severity === "info" && !doubtful).length;
  const doubts = findings.filter(({ doubtful }) => doubtful).length;
  const { written_values: written } = coverage;
  const hasFindings = coverage.verdict === "findings";
  const showsValues = isFull || !(verified || hasFindings);
  return [
    hasFindings && doubts && `${withCommas(doubts)} uncertain`,
    infos && `${withCommas(infos)} harmless`,
    isFull && hidden && `${counted(kinds, "kind")} of harmless warning hidden (--all)`,
    ignored && `${ignored} ignored by .tflog-scan.json`,
    runs > 1 && counted(runs, "run"),
    plan && describePlan(plan),
    plan?.actions && `the plan invokes ${counted(plan.actions, "action")}`,
    plan && !changed
      ? requests && counted(requests, "request")
      : `${counted(changed, "changed resource")}, ${counted(requests, "request")}`,
    verified && `${counted(verified, "change")} confirmed only by a later plan`,
    planned && showsValues && describeValues(planned, confirmed, "planned value", hasFindings),
    written && showsValues && describeValues(written, coverage.returned_as_sent ?? 0, "sent value", hasFindings),
  ].filter((part) => typeof part === "string");
}

/** Whether the scan was asked for everything, with `--all`. */
export function listsAll({ coverage }: Report): boolean {
  return coverage.unchecked_values !== undefined;
}

/**
 * The notes on what happened, and the one step that would show more. That step is left out if there is an error to fix
 * first.
 */
function briefNotes({ coverage, findings }: Report): Note[] {
  const hasFailed =
    findings.some(({ severity }) => severity === "error") ||
    lastOutcomes(coverage).some(({ outcome }) => outcome === "failed" || outcome === "interrupted");
  // A finding on a plan has its own advice, which may be not to apply the plan.
  const next = hasFailed
    ? undefined
    : coverage.notes.find(({ step, code }) => step && (code !== "unexplained" || !findings.length));
  const events = coverage.notes.filter(({ code }) => !GAPS.has(code));
  return next?.step ? [...events, { code: next.code, message: next.step }] : events;
}

/** The first line is the verdict. Unless `isFull`, the notes on what could not be checked are left out. */
export function summaryLines(report: Report, style: Style, isFull = true): string[] {
  const { findings, coverage } = report;
  const paint = findings.some(({ severity }) => severity === "error")
    ? style.red
    : coverage.verdict === "clean"
      ? style.green
      : style.yellow;
  const headline = headlineOf(report);
  const [first = "", ...rest] = packed([headline, ...tallies(report, isFull)], " · ", style.width);
  const notes = (isFull ? coverage.notes : briefNotes(report)).flatMap(({ message, file, line }) =>
    wrap(printable(file ? `${clipPath(file, style.width - 12)}:${line}: ${message}` : message), style.width),
  );
  return [style.bold(paint(headline)) + first.slice(headline.length), ...rest, ...notes.map(style.dim)];
}
