import { mayBeSame } from "../compare/equivalence.js";
import { ruleNamed } from "../detectors/index.js";
import { isUrn } from "../model/address.js";
import type { PlannedChange } from "../model/change.js";
import type { Coverage } from "../model/coverage.js";
import type { Diagnostic, Inconsistency, Problem } from "../model/diagnostic.js";
import { type Exchange, sameRequest } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";
import type { Apply, Operation, ResourcePlan, Wait } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import { formatPath, nameOf, valueAt } from "../model/path.js";
import type { Position } from "../model/position.js";
import type { ProofPart } from "../model/proof.js";
import type { PlanReview } from "../model/review.js";
import type { ApplyTraces, AttributeTrace } from "../model/trace.js";
import { hasValue, identical, is } from "../model/value.js";
import { exchangeParts } from "./http-text.js";
import { consolePlanText, narrowed } from "./plan-text.js";
import { displayedErrorText, failedCallText, type Mask, messageOfError, recordsText } from "./pulumi-text.js";
import { reviewProof } from "./review-text.js";
import { errorText, loggedErrorText, panicText, progressText, warningText } from "./terraform-text.js";

/** This many errors, or attempts of one call, are enough to prove a finding. More would only repeat them. */
const MAX_PROOF_ERRORS = 12;
const PLUGIN_LOST_SUMMARY = "Plugin did not respond";

/** The top-level attributes that a finding is about. */
function attributesOf({ attribute, triggers = [] }: Finding): string[] {
  return attribute ? attribute.split(/[.[]/, 1) : triggers;
}

function cites({ evidence }: Finding, at: Position | undefined): boolean {
  return evidence.some(({ file, line }) => line === at?.line && file === at.file);
}

function traceOf({ traces }: ApplyTraces, { attribute }: Finding): AttributeTrace | undefined {
  if (!attribute) return undefined;
  return (
    traces.find(({ path }) => formatPath(path) === attribute) ??
    traces.find(({ path }) => path.some((_, length) => formatPath(path.slice(0, length)) === attribute))
  );
}

/** Evidence that the API has a field for the attribute. Without it, an update that sent no write is not a fault. */
function fieldExistsParts(operation: Apply, trace: AttributeTrace | undefined): (string | ProofPart)[] {
  const { sent, returned, before, peerWrite } = trace ?? {};
  if (sent?.whyAbsent !== "no-write" || returned?.exchange) return [];
  if (before?.exchange && hasValue(before.value))
    return [progressText({ ...operation, action: "Read" }, "start"), ...exchangeParts(before.exchange, true)];
  const peer = { action: operation.action, address: peerWrite?.address };
  return peerWrite ? [progressText(peer, "start"), ...exchangeParts(peerWrite, false), progressText(peer, "end")] : [];
}

function trafficOf({ exchanges }: Operation, trace: AttributeTrace | undefined, finding: Finding): ProofPart[] {
  // Include the read before the write only if that read, rather than the plan, is the source of a wrong value.
  const isSource = trace && hasValue(trace.sent.value) && !mayBeSame(trace.prior, trace.sent.value);
  const before = finding.cause === "sent-wrong" && isSource ? trace.before.exchange : undefined;
  const needsResponseBody = (exchange: Exchange): boolean =>
    exchange === before || cites(finding, exchange.response?.at);
  const cited = exchanges.filter((exchange) => needsResponseBody(exchange) || cites(finding, exchange.request.at));
  return cited.flatMap((exchange) => exchangeParts(exchange, needsResponseBody(exchange)));
}

/** The excerpt for an operation that never finished, with the last attempts of its call. */
function waitParts(operation: Operation, { exchange }: Wait): (string | ProofPart)[] {
  const tries = operation.exchanges.filter(({ request }) => exchange && sameRequest(request, exchange.request));
  return [
    progressText(operation, "start"),
    ...tries.slice(-MAX_PROOF_ERRORS).flatMap((one) => exchangeParts(one, true)),
    operation.interruptedAt ? "Interrupt received." : "",
  ];
}

function isProblemOfFinding(finding: Finding, { path }: Problem): boolean {
  return !finding.attribute || attributesOf(finding).includes(nameOf(path[0] ?? ""));
}

function warningsOf({ warnings }: Operation, finding: Finding): Inconsistency[] {
  return warnings.flatMap((warning) => {
    const problems = warning.problems.filter((problem) => isProblemOfFinding(finding, problem));
    const isCited = [warning, ...problems].some(({ at }) => cites(finding, at));
    return isCited ? [{ ...warning, problems }] : [];
  });
}

function errorsOf({ errors }: Operation, finding: Finding): Diagnostic[] {
  const stage = ruleNamed(finding.rule)?.stage;
  const isPart = ({ inconsistency }: Diagnostic): boolean => stage !== undefined && inconsistency?.stage === stage;
  const cited = errors.filter((error) => cites(finding, error.at));
  return [...new Set([...cited, ...errors.filter(isPart)])].slice(0, MAX_PROOF_ERRORS);
}

function failedWith(operation: Operation): string[] {
  if (operation.kind !== "message" || !operation.panic) return [];
  return [...(operation.address ? [operation.address] : []), ...operation.bystanders.slice(0, MAX_PROOF_ERRORS)];
}

function panicPart(operation: Operation): string {
  return operation.kind === "message" && operation.panic ? panicText(operation.panic) : "";
}

/** The line that starts a run. It separates the excerpts within one report. */
function runStartText(tool: Coverage["tool"]): string {
  return `[INFO]  ${tool?.name ?? "Terraform"} version: ${tool?.version ?? "unknown"}`;
}

function planPart(change: PlannedChange | undefined, names: string[]): string {
  return change && (names.length || change.isImport) ? consolePlanText(narrowed(change, names)) : "";
}

/**
 * Pulumi's log is not divided into runs, so all excerpts of one resource need the same record, which includes the
 * attributes of every finding.
 */
function recordPart(change: PlannedChange | undefined, { findings, mask }: ProofContext): string {
  const names = findings.flatMap(attributesOf);
  return change && isUrn(change.address) && names.length ? recordsText(narrowed(change, names), mask) : "";
}

/** The proof of an erased setting: the whole plan, which does not mention it, and the reads around the write. */
function erasureProof(apply: Apply, { before, sent, returned }: AttributeTrace): (string | ProofPart)[] {
  const [first, write, last] = [before, sent, returned].map(({ exchange }) => exchange);
  const { change } = apply;
  const names = change && is(change.planned, "object") ? [...change.planned.entries.keys()] : [];
  const isChanged = (name: string): boolean =>
    !!change && !identical(valueAt(change.prior, [name]), valueAt(change.planned, [name]));
  return [
    planPart(change, names.filter(isChanged)),
    progressText(apply, "start"),
    ...[first, write, last].flatMap((exchange) => (exchange ? exchangeParts(exchange, exchange !== write) : [])),
    progressText(apply, "end"),
  ];
}

function terraformProof(
  operation: Operation,
  trace: AttributeTrace | undefined,
  finding: Finding,
  tool: Coverage["tool"],
): (string | ProofPart)[] {
  const { address } = operation;
  const names = attributesOf(finding);
  const errors = errorsOf(operation, finding);
  const runStart = runStartText(tool);
  if (operation.wait && !errors.length && !names.length) return [runStart, ...waitParts(operation, operation.wait)];
  return [
    runStart,
    ...(operation.kind === "apply" ? fieldExistsParts(operation, trace) : []),
    planPart(workOf(operation)?.change, names),
    progressText(operation, "start"),
    ...trafficOf(operation, trace, finding),
    ...warningsOf(operation, finding).map(warningText),
    ...errors.map((error) => errorText(error, address)),
    panicPart(operation),
    ...failedWith(operation).map((failed) => loggedErrorText(failed, PLUGIN_LOST_SUMMARY)),
    errors.length ? "" : progressText(operation, "end"),
  ];
}

function pulumiProof(
  operation: Operation,
  trace: AttributeTrace | undefined,
  finding: Finding,
  context: ProofContext,
): (string | ProofPart)[] {
  const { address = "" } = operation;
  const { action = "Update", change } = workOf(operation) ?? {};
  const errors = errorsOf(operation, finding);
  const isLogged = isUrn(address);
  return [
    recordPart(change, context),
    ...trafficOf(operation, trace, finding),
    ...errors.map((error) =>
      isLogged
        ? failedCallText(address, change?.imported ? "Read" : action, messageOfError(error))
        : displayedErrorText(error, operation.address),
    ),
    panicPart(operation),
    ...failedWith(operation)
      .filter(isUrn)
      .map((urn) => failedCallText(urn, action, "error reading from server: EOF")),
  ];
}

export interface ProofContext {
  tool: Coverage["tool"];
  /** All of the operation's findings. */
  findings: readonly Finding[];
  mask: Mask;
}

function isPulumi({ address = "" }: Operation | ResourcePlan, { tool }: ProofContext): boolean {
  return tool?.name === "Pulumi" || /^[\w-]+:/.test(address);
}

function asParts(parts: (string | ProofPart)[]): ProofPart[] {
  return parts.filter(Boolean).map((part) => (typeof part === "string" ? { text: part } : part));
}

/** The shortest log that reproduces `finding`, generated from its operation. The result is not redacted yet. */
export function proofOfOperation(
  operation: Operation,
  traces: ApplyTraces,
  finding: Finding,
  context: ProofContext,
): ProofPart[] {
  const erased = traces.erased.find(
    ({ path, before }) => formatPath(path) === finding.field && cites(finding, before.exchange?.response?.at),
  );
  if (erased && operation.kind === "apply" && !isPulumi(operation, context))
    return asParts([runStartText(context.tool), ...erasureProof(operation, erased)]);
  const trace = traceOf(traces, finding);
  return asParts(
    isPulumi(operation, context)
      ? pulumiProof(operation, trace, finding, context)
      : terraformProof(operation, trace, finding, context.tool),
  );
}

/** Like `proofOfOperation`, for a finding about a planned change. */
export function proofOfPlan(
  plan: ResourcePlan,
  review: PlanReview | undefined,
  finding: Finding,
  context: ProofContext,
): ProofPart[] {
  const { change } = plan;
  if (isPulumi(plan, context)) return asParts([recordPart(change, context)]);
  const runStart = runStartText(context.tool);
  if (review && (finding.cause || finding.doubtful)) return asParts(reviewProof(change, review, finding, runStart));
  return asParts([runStart, planPart(change, attributesOf(finding))]);
}
