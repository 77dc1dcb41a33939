// Writes a phantom diff as a log: the previous apply, the refresh, the other resource, and the plan.
import { type OtherResource, type PlannedChange, valuesOf } from "../model/change.js";
import type { Exchange } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";
import { formatPath, nameOf, valueAt } from "../model/path.js";
import type { ProofPart } from "../model/proof.js";
import type { EditTrace, PlanReview } from "../model/review.js";
import { is } from "../model/value.js";
import { exchangeParts } from "./http-text.js";
import { consolePlanText, narrowed } from "./plan-text.js";

type TextOrProofPart = string | ProofPart;

const PLAN_HEADING_TEXT = "Terraform will perform the following actions:";

const PLAN_SUMMARY_TEXT = "Plan: 0 to add, 1 to change, 0 to destroy.";

function warningLines(address: string, when: string, problem: string | undefined): string[] {
  return problem
    ? [`[WARN]  Provider "provider" produced an unexpected new value for ${address}${when}`, `      - ${problem}`]
    : [];
}

function refreshLine(address: string, id: unknown): string {
  return `${address}: Refreshing state...${typeof id === "string" ? ` [id=${id}]` : ""}`;
}

function applyParts(
  { previousApply, path }: EditTrace,
  { address }: PlannedChange,
  runStart: string,
): TextOrProofPart[] {
  if (!previousApply || previousApply.isOwn) return [];
  const { change, sent, returned, warning } = previousApply;
  const [start, end] = change?.action === "Update" ? ["Modifying...", "Modifications"] : ["Creating...", "Creation"];
  const exchanges = [...new Set([sent.exchange, returned.exchange])].filter(
    (one): one is Exchange => one !== undefined,
  );
  return [
    runStart,
    change ? consolePlanText(narrowed(change, [nameOf(path[0] ?? "")])) : "",
    `${address}: ${start}`,
    ...exchanges.flatMap((exchange) => exchangeParts(exchange, exchange === returned.exchange)),
    ...warningLines(address, ", but we are tolerating it because it is using the legacy plugin SDK.", warning?.text),
    `${address}: ${end} complete`,
    "Apply complete!",
  ];
}

/** A real plan omits unchanged resources, so the other resource is written in plan syntax as "has not changed". */
function otherOwnerText({ address, state, at }: OtherResource): string {
  return consolePlanText({
    address,
    action: "Read",
    prior: state,
    planned: state,
    replacePaths: [],
    source: "console",
    at,
  });
}

/** The drift that the refresh found, for cases where only the JSON plan shows it. */
function driftText(change: PlannedChange, name: string): string {
  if (change.saved === undefined) return "";
  return consolePlanText(
    narrowed(
      { ...change, action: "Update", prior: change.saved, planned: change.prior, replacePaths: [], respaced: [] },
      [name],
    ),
    "has changed",
  );
}

function testLines({ test }: PlannedChange): string[] {
  if (!test) return [];
  const step = test.step ? `Step ${test.step} error: ` : "";
  const plan = test.afterRefresh ? "refresh plan" : "non-refresh plan";
  return [`=== RUN   ${test.name ?? "Test"}`, `${step}After applying this test step, the ${plan} was not empty.`];
}

export function reviewProof(
  change: PlannedChange,
  { edits }: PlanReview,
  finding: Finding,
  runStart: string,
): TextOrProofPart[] {
  const edit = edits.find(({ path }) => formatPath(path) === finding.attribute);

  if (!edit) return [runStart, ...testLines(change), consolePlanText(narrowed(change, []))];
  const { returned, refresh, otherOwner, path } = edit;
  const stateId = valueAt(change.prior, ["id"]);
  const isContested = otherOwner && finding.cause === "contested";
  const own =
    is(change.prior, "object") && typeof stateId !== "string"
      ? [...change.prior.entries]
          .filter(([, value]) => otherOwner && valuesOf(otherOwner).includes(String(value)))
          .map(([name]) => name)
      : [];
  return [
    ...applyParts(edit, change, runStart),
    runStart,
    refreshLine(change.address, stateId),
    ...(returned.exchange ? exchangeParts(returned.exchange, true) : []),
    ...warningLines(change.address, " during refresh.", refresh?.problem?.text),
    ...(isContested ? [refreshLine(otherOwner.address, otherOwner.id)] : []),
    // Repeat the response: identical responses show that two resources of one type manage the same object.
    ...(isContested && otherOwner.sharesId && returned.exchange ? exchangeParts(returned.exchange, true) : []),
    ...testLines(change),
    refresh?.changed && !refresh.problem ? driftText(change, nameOf(path[0] ?? "")) : "",
    PLAN_HEADING_TEXT,
    consolePlanText(narrowed(change, [nameOf(path[0] ?? ""), ...own])),
    isContested ? otherOwnerText(otherOwner) : "",
    PLAN_SUMMARY_TEXT,
  ];
}
