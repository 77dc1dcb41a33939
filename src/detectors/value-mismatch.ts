import { mayBeSame } from "../compare/equivalence.js";
import { POINTS } from "../model/finding.js";
import type { Operation } from "../model/operation.js";
import { formatPath } from "../model/path.js";
import type { AttributeTrace, FieldValue } from "../model/trace.js";
import { hasValue } from "../model/value.js";
import { errorsOf } from "./errors.js";
import { lineEvidence, shortened } from "./evidence.js";
import { adviceFor, describeBlock, messageFor, valuesOf } from "./mismatch/describe.js";
import { type Mismatch, mismatchesIn } from "./mismatch/judge.js";
import { isChangedByApi } from "./mismatch/unplanned.js";
import type { Rule, RuleFinding } from "./rule.js";

const INFERRED =
  "The request is inferred: it is the only write that holds this field, and nothing else ties it to the resource.";
/** The rest are counted. */
const MOST_DESCRIBED = 5;

function describeConversion({ conversion }: FieldValue): string | undefined {
  if (!conversion) return undefined;
  if ("inverted" in conversion)
    return "The field means the opposite of the attribute, so its values are shown inverted.";
  const scale =
    conversion.factor < 1 ? `divided by ${Math.round(1 / conversion.factor)}` : `multiplied by ${conversion.factor}`;
  return `The field has another unit than the attribute, so its values are shown ${scale}.`;
}

function describeDifferingBlocks({ shape, returned: { extra = [], missing = [] } }: AttributeTrace): string[] {
  if (shape !== "blocks") return [];
  const lines = [
    ...extra.map((block) => `Still there: ${describeBlock(block)}`),
    ...missing.map((block) => `Missing: ${describeBlock(block)}`),
  ];
  return lines.length > MOST_DESCRIBED
    ? [...lines.slice(0, MOST_DESCRIBED), `And ${lines.length - MOST_DESCRIBED} more.`]
    : lines;
}

function findingFor({ trace, path, cause, severity, harmless }: Mismatch, operation: Operation): RuleFinding {
  const attribute = formatPath(path);
  const values = valuesOf(trace);
  if (harmless) {
    const advice = "Nothing to do, unless the next plan shows this change again.";
    return { severity, attribute, message: `harmless: ${harmless}`, advice, ...values };
  }
  const { problem } = trace;
  const details = [
    path.length < trace.path.length && `The values are those of ${formatPath(trace.path)}.`,
    ...describeDifferingBlocks(trace),
    problem && problem.kind !== "value" && `Terraform says: ${shortened(problem.text)}`,
    describeConversion(trace.sent) ?? describeConversion(trace.returned),
    operation.inferred && INFERRED,
  ].filter((detail) => typeof detail === "string");
  return {
    severity,
    attribute,
    cause,
    message: messageFor(cause, trace),
    advice: adviceFor(cause, trace, operation),
    ...values,
    details: details.length ? details : undefined,
    inferred: operation.inferred || undefined,
  };
}

function findingForField(trace: AttributeTrace): RuleFinding {
  const field = formatPath(trace.path);
  const details = describeDifferingBlocks(trace);
  return {
    severity: "warning",
    field,
    cause: "api-changed",
    message: `${field}: ${messageFor("api-changed", trace)}`,
    advice:
      "No plan is at hand, so this compares a write with the read after it, and Terraform did not warn of it. If you set this value, the object is not as you meant it. Add --plan to see the attribute.",
    ...valuesOf(trace),
    planned: undefined,
    details: details.length ? details : undefined,
  };
}

export const valueMismatch: Rule = {
  name: "value-mismatch",
  summary: "A planned value did not end up in the API or in the state.",
  expected: "The API and the state hold the planned value.",
  points: POINTS,
  check(operation) {
    const { traces, fields } = operation.followed;
    const findings = traces.length ? mismatchesIn(operation).map((mismatch) => findingFor(mismatch, operation)) : [];
    const isAlreadyTraced = ({ sent, returned }: AttributeTrace): boolean =>
      traces.some(
        (other) =>
          other.returned.field === returned.field ||
          (hasValue(other.sent.value) &&
            other.sent.exchange === sent.exchange &&
            (mayBeSame(other.sent.value, sent.value) || sent.field?.startsWith(other.sent.field ?? "\0"))),
      );
    findings.push(...fields.filter((trace) => isChangedByApi(trace) && !isAlreadyTraced(trace)).map(findingForField));
    const [error] = errorsOf(operation, "result");
    if (!error || findings.some(({ severity }) => severity !== "info")) return findings;
    const unnamed: RuleFinding = {
      severity: "error",
      cause: "unknown",
      message: "the result differs from the plan, and the log does not say in which attribute",
      advice:
        "Terraform names the attribute on the console only. Add that output as a second file, or capture with 2>&1.",
      evidence: [lineEvidence("error", error.at)],
    };
    return [...findings, unnamed];
  },
};
