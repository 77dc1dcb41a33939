import { isSecretName } from "../api/secret-name.js";
import { isMasked } from "../compare/equivalence.js";
import { credentialIn } from "../ingest/secrets/credential.js";
import type { PlannedChange } from "../model/change.js";
import type { Evidence } from "../model/finding.js";
import type { Operation } from "../model/operation.js";
import { formatPath, lastName } from "../model/path.js";
import type { EditTrace, PlanReview } from "../model/review.js";
import { counted } from "../model/text.js";
import { is, itemsOf, toJson, type Value } from "../model/value.js";
import { lineEvidence, responseEvidence } from "./evidence.js";
import { describeBlock } from "./mismatch/describe.js";
import { describeTest, wordsForPhantom, wordsForSpelling } from "./phantom/describe.js";
import { type Origin, originsOf } from "./phantom/origin.js";
import type { Rule, RuleFinding } from "./rule.js";

/** Whoever runs an acceptance test maintains the provider, and a workaround would only hide the fault. */
const ADVICE_FOR_TESTS = {
  advice: "Make Read store what was configured, or give the attribute a comparison that takes both forms for one.",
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

/** The console hides a list's unchanged elements, and those that it shows are the ones that matter. */
function shown(value: Value): ReturnType<typeof toJson> {
  return hasBlocks(value) ? undefined : toJson(is(value, "list") ? { ...value, partial: false } : value);
}

function noteOn(value: Value, absent: string): string | undefined {
  if (hasBlocks(value)) return counted(itemsOf(value).length, "element");
  return is(value, "absent") ? absent : is(value, "sensitive") ? "sensitive" : undefined;
}

function evidenceOf(
  { at, planned, stored, returned, refresh, previousApply, otherOwner }: EditTrace,
  origin: Origin,
  { test }: PlannedChange,
): Evidence[] {
  const { exchange, field, value, comparison, signals } = returned;
  const isContested = origin.kind === "phantom" && origin.cause === "contested";
  const note = noteOn(value, "left out");
  return [
    lineEvidence("planned", at, noteOn(planned, "not set")),
    exchange &&
      comparison !== "unseen" && {
        ...responseEvidence("returned", exchange),
        field,
        note,
        signals: signals.length ? [...signals] : undefined,
      },
    lineEvidence("stored", at, noteOn(stored, "not set")),
    refresh?.at && lineEvidence("warning", refresh.at, "the refresh changed it"),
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

function findingFor(
  edit: EditTrace,
  origin: Origin,
  review: PlanReview,
  change: PlannedChange,
  operation: Operation,
): RuleFinding[] {
  const { path, planned, stored, returned, previousApply, forcesReplacement, added, removed } = edit;
  const cause = origin.kind === "phantom" ? origin.cause : undefined;
  const cameBack = previousApply !== undefined && !previousApply.isOwn;
  // What a run's own apply shows is another rule's to tell. A spelling that it stored again is worth a word.
  const isUnproven = review.applied && !cameBack && cause !== "contested";
  const isSpelling = isUnproven
    ? cause === "normalised" && !!previousApply?.warning
    : origin.kind === "spelling" && !forcesReplacement;
  if (!isSpelling && (!cause || isUnproven)) return [];
  const isSecret = [planned, stored].some((value) => holdsSecret(value, lastName(path))) || isMasked(stored);
  const why = "why" in origin ? origin.why : "the values differ only in spelling";
  const words =
    cause && !isSpelling
      ? wordsForPhantom(cause, edit, change, operation, isSecret)
      : wordsForSpelling(why, edit, change, isSecret);
  const blocks = (label: string, items: Value[]): string[] =>
    items.filter((item) => is(item, "object")).map((item) => `${label}: ${describeBlock(item)}`);
  const details = [
    ...blocks("The plan removes", removed),
    ...blocks("The plan adds", added),
    ...(change.test ? [describeTest(change.test)] : []),
  ];
  return [
    {
      severity: isSpelling ? "info" : forcesReplacement || cause === "contested" || change.test ? "error" : "warning",
      attribute: formatPath(path),
      cause: isSpelling ? undefined : cause,
      ...words,
      ...(change.test && !isSpelling && ADVICE_FOR_TESTS),
      message: forcesReplacement ? `every apply replaces the resource, because ${words.message}` : words.message,
      planned: is(planned, "absent") ? null : shown(planned),
      returned: returned.isCertain || returned.comparison === "stored" ? shown(returned.value) : undefined,
      stored: shown(stored),
      sensitive: isSecret || undefined,
      doubtful: isSpelling || undefined,
      perpetual: (cameBack && !isSpelling) || undefined,
      details: details.length ? details : undefined,
      evidence: evidenceOf(edit, origin, change),
    },
  ];
}

/** A change with no edit of its own: the object is made again, or a test failed on it. */
function findingsForWholeChange(
  { removedBy, edits }: PlanReview,
  { address, at, test, action }: PlannedChange,
): RuleFinding[] {
  const evidence = [lineEvidence("plan", at, `the plan's action is ${action}`)];
  if (removedBy) {
    const message = `it is created again, because ${removedBy.address} removed it: the two manage one thing, and undo each other`;
    const advice = `Each apply really changes the object. Keep one owner: remove ${address}, or the other's own setting of it.`;
    return [
      {
        severity: "error",
        cause: "contested",
        message,
        advice,
        evidence: [...evidence, lineEvidence("apply", removedBy.at, removedBy.address)],
      },
    ];
  }
  if (!test || edits.some(({ planned }) => !is(planned, "unknown"))) return [];
  const advice = "Run the test with TF_LOG=DEBUG, and scan that output: it shows what the API returned.";
  return [
    {
      severity: "error",
      cause: "unknown",
      message: "the plan after the apply is not empty",
      advice,
      details: [describeTest(test)],
      evidence,
    },
  ];
}

export const phantomDiff: Rule = {
  name: "phantom-diff",
  summary: "A planned change that the configuration did not ask for, and that an apply will not settle.",
  expected: "The plan shows no change, since the configuration did not ask for one.",
  points: ["planned", "returned", "stored"],
  recurs: true,
  check(operation) {
    const { change, followed } = operation;
    const { review } = followed;
    if (!review || !change) return [];
    const findings = originsOf(review, change).flatMap(([edit, origin]) =>
      findingFor(edit, origin, review, change, operation),
    );
    return [...findings, ...findingsForWholeChange(review, change)];
  },
};
