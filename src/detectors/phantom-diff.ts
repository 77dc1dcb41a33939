import { isSecretName } from "../api/secret-name.js";
import { isMasked } from "../compare/equivalence.js";
import { credentialIn } from "../ingest/secrets/credential.js";
import type { PlannedChange } from "../model/change.js";
import type { Evidence, PhantomCause, Severity } from "../model/finding.js";
import type { ResourcePlan } from "../model/operation.js";
import { formatPath, lastName } from "../model/path.js";
import type { EditTrace, PlanReview } from "../model/review.js";
import { counted } from "../model/text.js";
import { is, itemsOf, toJson, type Value } from "../model/value.js";
import { lineEvidence, responseEvidence } from "./evidence.js";
import { describeBlock } from "./mismatch/describe.js";
import { describeReasons } from "./mismatch/field-reasons.js";
import type { FindingWords, RemedySubject } from "./phantom/describe.js";
import { describeTest, wordsForPhantom, wordsForSpelling } from "./phantom/describe.js";
import { type Origin, originsOf, respellingOf } from "./phantom/origin.js";
import { findingsForWholeChange } from "./phantom/whole-change.js";
import type { Rule, RuleFinding } from "./rule.js";

/**
 * Someone who runs an acceptance test maintains the provider, so they get no workaround, which would only hide the
 * fault.
 */
const ADVICE_FOR_TESTS = {
  advice:
    "Check that the API saved the value, and that the resource's Read function stores it. Only if the two values mean the same, make the attribute treat them as equal (semantic equality or DiffSuppressFunc).",
  remedy: undefined,
};

function holdsSecret(value: Value, name: string): boolean {
  if (is(value, "object")) return [...value.entries].some(([key, entry]) => holdsSecret(entry, key));
  if (is(value, "list")) return value.items.some((item) => holdsSecret(item, name));
  return is(value, "sensitive") || (typeof value === "string" && isSecretName(name) && !!credentialIn(value, name));
}

function hasBlocks(value: Value): boolean {
  return itemsOf(value).some((item) => is(item, "object"));
}

/** The console hid all that is left of the list, so it is not known to be empty. */
function showsNoElement(value: Value): boolean {
  return is(value, "list") && !!value.partial && !value.items.length;
}

/**
 * A value for the finding. A list is given even if the console hid its unchanged elements, since the visible ones
 * matter.
 */
function findingValueOf(value: Value): ReturnType<typeof toJson> {
  return hasBlocks(value) || showsNoElement(value)
    ? undefined
    : toJson(is(value, "list") ? { ...value, partial: false } : value);
}

function planValueNote(value: Value, absent: string): string | undefined {
  if (hasBlocks(value)) return counted(itemsOf(value).length, "element");
  if (showsNoElement(value)) return "only the elements that the plan hides";
  return is(value, "absent") ? absent : is(value, "sensitive") ? "sensitive" : undefined;
}

function editEvidence(
  { at, planned, stored, returned, refresh, previousApply, otherOwner }: EditTrace,
  cause: PhantomCause | undefined,
  { test }: PlannedChange,
): Evidence[] {
  const { exchange, field, value, comparison } = returned;
  const isContested = cause === "contested";
  const note = planValueNote(value, "left out");
  return [
    lineEvidence("planned", at, planValueNote(planned, "not set")),
    exchange &&
      comparison !== "unseen" && {
        ...responseEvidence("returned", exchange),
        field,
        note,
        signals: describeReasons(returned),
      },
    lineEvidence("stored", at, planValueNote(stored, "not set")),
    refresh?.at && lineEvidence("warning", refresh.at, "the refresh changed the value"),
    previousApply &&
      lineEvidence(
        "apply",
        previousApply.warning?.at ?? previousApply.at,
        previousApply.warning ? "the apply stored this value" : "the apply before this plan",
      ),
    otherOwner && isContested && lineEvidence("plan", otherOwner.at, otherOwner.address),
    test && lineEvidence("error", test.at),
  ].filter((evidence) => typeof evidence === "object");
}

/** `spelling`: listed as a doubtful `info`, because the inputs cannot tell it from an edit by the user. */
type Reportable = { kind: "phantom"; cause: PhantomCause } | { kind: "spelling"; why: string };

/** Whether an earlier run applied this resource, so that the edit has come back. */
function cameBack({ previousApply }: EditTrace): boolean {
  return previousApply !== undefined && !previousApply.isOwn;
}

/** What there is to report about an edit, if anything. */
function reportableIn(edit: EditTrace, origin: Origin, { applied }: PlanReview): Reportable | undefined {
  const cause = origin.kind === "phantom" ? origin.cause : undefined;
  // If the run applied the edit for the first time, nothing shows yet that it comes back: "web" to "Web" may now be
  // settled.
  if (applied && !cameBack(edit) && cause !== "contested") {
    const storedOldForm = cause === "normalised" && edit.previousApply?.warning !== undefined;
    return storedOldForm ? { kind: "spelling", why: "the values differ only in format" } : undefined;
  }
  if (origin.kind === "phantom") return origin;
  // `forced-replacement` reports a respelling that replaces the resource.
  return origin.kind === "spelling" && !(edit.forcesReplacement && respellingOf(edit))
    ? { kind: "spelling", why: origin.why }
    : undefined;
}

function isSecretEdit({ path, planned, stored }: EditTrace): boolean {
  return [planned, stored].some((value) => holdsSecret(value, lastName(path))) || isMasked(stored);
}

function severityOf(reportable: Reportable, { forcesReplacement }: EditTrace, { test }: PlannedChange): Severity {
  if (reportable.kind === "spelling") return "info";
  return forcesReplacement || reportable.cause === "contested" || test ? "error" : "warning";
}

function wordsFor(reportable: Reportable, subject: RemedySubject, plan: ResourcePlan): FindingWords {
  const { change, edit } = subject;
  const words =
    reportable.kind === "spelling"
      ? wordsForSpelling(reportable.why, subject)
      : { ...wordsForPhantom(reportable.cause, subject, plan), ...(change.test && ADVICE_FOR_TESTS) };
  if (!edit.forcesReplacement || reportable.kind === "spelling") return words;
  return {
    ...words,
    messageId: `replaces ${words.messageId}`,
    message: `every apply replaces the resource, because ${words.message}`,
  };
}

function valuesOfEdit({ planned, returned, stored }: EditTrace): Pick<RuleFinding, "planned" | "returned" | "stored"> {
  return {
    planned: is(planned, "absent") ? null : findingValueOf(planned),
    returned: returned.isCertain || returned.comparison === "old" ? findingValueOf(returned.value) : undefined,
    stored: findingValueOf(stored),
  };
}

function editDetails({ added, removed }: EditTrace, { test }: PlannedChange): string[] | undefined {
  const blocks = (label: string, items: readonly Value[]): string[] =>
    items.filter((item) => is(item, "object")).map((item) => `${label}: ${describeBlock(item)}`);
  const details = [
    ...blocks("The plan removes", removed),
    ...blocks("The plan adds", added),
    ...(test ? [describeTest(test)] : []),
  ];
  return details.length ? details : undefined;
}

function phantomFinding(subject: RemedySubject, reportable: Reportable, plan: ResourcePlan): RuleFinding {
  const { change, edit } = subject;
  const cause = reportable.kind === "phantom" ? reportable.cause : undefined;
  const isSecret = isSecretEdit(edit);
  return {
    severity: severityOf(reportable, edit, change),
    attribute: formatPath(edit.path),
    cause,
    ...wordsFor(reportable, subject, plan),
    ...valuesOfEdit(edit),
    sensitive: isSecret || undefined,
    doubtful: !cause || undefined,
    perpetual: (cause && cameBack(edit)) || undefined,
    details: editDetails(edit, change),
    evidence: editEvidence(edit, cause, change),
    showsCounts: [edit.planned, edit.returned.value, edit.stored].some(hasBlocks),
  };
}

/** Equal for the entries of one map that have the same cause. Any other edit stands alone. */
function groupOf(edit: EditTrace, reportable: Reportable): string {
  const { path } = edit;
  if (typeof path.at(-1) !== "object" || isSecretEdit(edit)) return formatPath(path);
  return `${formatPath(path.slice(0, -1))} ${reportable.kind === "phantom" ? reportable.cause : reportable.why}`;
}

export const phantomDiff: Rule = {
  name: "phantom-diff",
  summary: "A planned change that the configuration did not ask for, and that an apply will not settle.",
  expected: "The plan shows no change, since the configuration did not ask for one.",
  points: ["planned", "returned", "stored"],
  recurs: true,
  planReview(review, plan) {
    const { change } = plan;
    const groups = new Map<string, [Reportable, EditTrace[]]>();
    for (const [edit, origin] of originsOf(review, change)) {
      const reportable = reportableIn(edit, origin, review);
      const key = reportable && groupOf(edit, reportable);
      if (key && !groups.get(key)?.[1].push(edit)) groups.set(key, [reportable, [edit]]);
    }
    const { instances } = review;
    const findings = [...groups.values()].flatMap(([reportable, together]) =>
      together.map((edit) =>
        phantomFinding({ change, instances, edit, together, isSecret: isSecretEdit(edit) }, reportable, plan),
      ),
    );
    return [...findings, ...findingsForWholeChange(review, plan.change)];
  },
};
