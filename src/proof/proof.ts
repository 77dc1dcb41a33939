import { mayBeSame } from "../compare/equivalence.js";
import { ruleNamed } from "../detectors/index.js";
import { isUrn } from "../model/address.js";
import type { Coverage } from "../model/coverage.js";
import type { Diagnostic, Inconsistency, Problem } from "../model/diagnostic.js";
import { type Exchange, sameRequest } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";
import type { Operation, Wait } from "../model/operation.js";
import { formatPath, nameOf } from "../model/path.js";
import type { Position } from "../model/position.js";
import type { ProofPart } from "../model/proof.js";
import type { AttributeTrace } from "../model/trace.js";
import { hasValue } from "../model/value.js";
import { exchangeParts } from "./http-text.js";
import { narrowed, planText } from "./plan-text.js";
import { displayedErrorText, failedCallText, type Mask, messageOfError, recordsText } from "./pulumi-text.js";
import { reviewProof } from "./review-text.js";
import { errorText, loggedErrorText, panicText, progressText, warningText } from "./terraform-text.js";

/** So many errors, or tries of one call, prove a finding. The rest would only repeat them. */
const MOST_ERRORS = 12;
const PLUGIN_LOST = "Plugin did not respond";

/** The top-level attributes that a finding is about. */
function attributesOf({ attribute, triggers = [] }: Finding): string[] {
  return attribute ? attribute.split(/[.[]/, 1) : triggers;
}

function cites({ evidence }: Finding, at: Position | undefined): boolean {
  return evidence.some(({ file, line }) => line === at?.line && file === at.file);
}

function traceOf({ followed: { traces } }: Operation, { attribute }: Finding): AttributeTrace | undefined {
  if (!attribute) return undefined;
  return (
    traces.find(({ path }) => formatPath(path) === attribute) ??
    traces.find(({ path }) => path.some((_, length) => formatPath(path.slice(0, length)) === attribute))
  );
}

/** An update that wrote nothing is at fault only if something shows that the API holds its attribute. */
function fieldExistsParts(operation: Operation, finding: Finding): (string | ProofPart)[] {
  const { sent, returned, before, peerWrite } = traceOf(operation, finding) ?? {};
  if (sent?.whyAbsent !== "no-write" || returned?.exchange) return [];
  if (before?.exchange && hasValue(before.value))
    return [progressText({ ...operation, action: "Read" }, "start"), ...exchangeParts(before.exchange, true)];
  const sibling: Operation = { ...operation, address: peerWrite?.address, id: undefined };
  return peerWrite
    ? [progressText(sibling, "start"), ...exchangeParts(peerWrite, false), progressText(sibling, "end")]
    : [];
}

function trafficOf(operation: Operation, finding: Finding): ProofPart[] {
  const { exchanges } = operation;
  const trace = traceOf(operation, finding);
  // The read before the write matters only if it, and not the plan, shows where a wrong value came from.
  const isSource = trace && hasValue(trace.sent.value) && !mayBeSame(trace.prior, trace.sent.value);
  const before = finding.cause === "sent-wrong" && isSource ? trace.before.exchange : undefined;
  const answers = (exchange: Exchange): boolean => exchange === before || cites(finding, exchange.response?.at);
  const cited = exchanges.filter((exchange) => answers(exchange) || cites(finding, exchange.request.at));
  return cited.flatMap((exchange) => exchangeParts(exchange, answers(exchange)));
}

/** Work that never ended, with the last tries of its call. */
function waitParts(operation: Operation, { exchange }: Wait): (string | ProofPart)[] {
  const tries = operation.exchanges.filter(({ request }) => exchange && sameRequest(request, exchange.request));
  return [
    progressText(operation, "start"),
    ...tries.slice(-MOST_ERRORS).flatMap((one) => exchangeParts(one, true)),
    operation.interruptedAt ? "Interrupt received." : "",
  ];
}

function isAbout(finding: Finding, { path }: Problem): boolean {
  return !finding.attribute || attributesOf(finding).includes(nameOf(path[0] ?? ""));
}

function warningsOf({ warnings }: Operation, finding: Finding): Inconsistency[] {
  return warnings.flatMap((warning) => {
    const problems = warning.problems.filter((problem) => isAbout(finding, problem));
    const isCited = [warning, ...problems].some(({ at }) => cites(finding, at));
    return isCited ? [{ ...warning, problems }] : [];
  });
}

function errorsOf({ errors }: Operation, finding: Finding): Diagnostic[] {
  const stage = ruleNamed(finding.rule)?.stage;
  const isPart = ({ inconsistency }: Diagnostic): boolean => stage !== undefined && inconsistency?.stage === stage;
  const cited = errors.filter((error) => cites(finding, error.at));
  return [...new Set([...cited, ...errors.filter(isPart)])].slice(0, MOST_ERRORS);
}

function failedWith({ address, bystanders, panic }: Operation): string[] {
  return panic ? [...(address ? [address] : []), ...bystanders.slice(0, MOST_ERRORS)] : [];
}

function terraformProof(operation: Operation, finding: Finding, tool: Coverage["tool"]): (string | ProofPart)[] {
  const { address, change, panic } = operation;
  const names = attributesOf(finding);
  const errors = errorsOf(operation, finding);
  // This starts a run, which keeps apart the excerpts of one report.
  const runStart = `[INFO]  ${tool?.name ?? "Terraform"} version: ${tool?.version ?? "unknown"}`;
  const { review } = operation.followed;
  if (review && (finding.cause || finding.doubtful)) return reviewProof(operation, review, finding, runStart);
  if (operation.wait && !errors.length && !names.length) return [runStart, ...waitParts(operation, operation.wait)];
  return [
    runStart,
    ...fieldExistsParts(operation, finding),
    change && (names.length || change.isImport) ? planText(narrowed(change, names)) : "",
    progressText(operation, "start"),
    ...trafficOf(operation, finding),
    ...warningsOf(operation, finding).map(warningText),
    ...errors.map((error) => errorText(error, address)),
    panic ? panicText(panic) : "",
    ...failedWith(operation).map((failed) => loggedErrorText(failed, PLUGIN_LOST)),
    errors.length ? "" : progressText(operation, "end"),
  ];
}

function pulumiProof(operation: Operation, finding: Finding, names: string[], mask: Mask): (string | ProofPart)[] {
  const { address = "", action = "Update", change, panic } = operation;
  const errors = errorsOf(operation, finding);
  const isLogged = isUrn(address);
  return [
    change && isLogged && names.length ? recordsText(narrowed(change, names), mask) : "",
    ...trafficOf(operation, finding),
    ...errors.map((error) =>
      isLogged
        ? failedCallText(address, change?.imported ? "Read" : action, messageOfError(error))
        : displayedErrorText(error, operation.address),
    ),
    panic ? panicText(panic) : "",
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

/** The least of a log that gives `finding` again, written from its operation. It is not redacted yet. */
export function proofOf(operation: Operation, finding: Finding, { tool, findings, mask }: ProofContext): ProofPart[] {
  const isPulumi = tool?.name === "Pulumi" || /^[\w-]+:/.test(operation.address ?? "");
  // Pulumi's log has no runs, so a resource's excerpts have to agree on its record.
  const parts = isPulumi
    ? pulumiProof(operation, finding, findings.flatMap(attributesOf), mask)
    : terraformProof(operation, finding, tool);
  return parts.filter(Boolean).map((part) => (typeof part === "string" ? { text: part } : part));
}
