import { isSecretName } from "../api/secret-name.js";
import { mayBeSame } from "../compare/equivalence.js";
import type { MismatchCause } from "../model/finding.js";
import { POINTS } from "../model/finding.js";
import type { Apply } from "../model/operation.js";
import { formatPath, lastName } from "../model/path.js";
import type { AttributeTrace, FieldValue } from "../model/trace.js";
import { hasValue, identical } from "../model/value.js";
import { lineEvidence, shortened } from "./evidence.js";
import { idQuoting, withoutInstanceNames } from "./message-id.js";
import { apiWarningOn } from "./mismatch/api-warning.js";
import { adviceFor, describeBlock, messageFor, tracedValuesOf } from "./mismatch/describe.js";
import type { HarmlessReason } from "./mismatch/harmless.js";
import { type Mismatch, mismatchesIn } from "./mismatch/judge.js";
import { isChangedByApi } from "./mismatch/unplanned.js";
import { alterationOf, type Remedy, writing } from "./remedy/remedy.js";
import type { HarmlessDifference, Rule, RuleFinding, RuleResult } from "./rule.js";

const INFERRED = "This request was matched to the resource only because no other write request contains this field.";
const REORDERED = {
  messageId: "other-order",
  message: "the list was returned with the same elements in a different order",
  advice:
    "This difference failed the apply after the object had been changed, but no value was lost. List the elements in the stored order. The provider should keep the planned order, or use a set.",
};
const API_WARNING_WORDS = {
  messageId: "api-warned",
  message: "the API warned that it did not use the value as it was sent",
  advice:
    "Terraform does not show this warning, so the state may keep a value that the real object does not have. Set a value within the API's limit, or raise the limit.",
};
/** At most this many blocks are described. The rest are counted. */
const MAX_DESCRIBED = 5;

function describeConversion({ conversion }: FieldValue): string | undefined {
  if (!conversion) return undefined;
  if ("inverted" in conversion)
    return "The field means the opposite of the attribute, so its values are shown inverted.";
  const scale =
    conversion.factor < 1 ? `divided by ${Math.round(1 / conversion.factor)}` : `multiplied by ${conversion.factor}`;
  return `The field uses a different unit from the attribute, so its values are shown ${scale}.`;
}

function describeDifferingBlocks({ shape, returned: { extra = [], missing = [] } }: AttributeTrace): string[] {
  if (shape !== "blocks") return [];
  const lines = [
    ...extra.map((block) => `Still there: ${describeBlock(block)}`),
    ...missing.map((block) => `Missing: ${describeBlock(block)}`),
  ];
  return lines.length > MAX_DESCRIBED
    ? [...lines.slice(0, MAX_DESCRIBED), `And ${lines.length - MAX_DESCRIBED} more.`]
    : lines;
}

function harmlessDifference(
  attribute: string,
  { id, text }: HarmlessReason,
  trace: AttributeTrace,
): HarmlessDifference {
  const describe = (): RuleFinding => ({
    severity: "info",
    attribute,
    messageId: id,
    message: `harmless: ${text}`,
    advice: "Nothing to do, unless the next plan shows this change again.",
    ...tracedValuesOf(trace),
  });
  return { attribute, messageId: id, describe };
}

/** Where the API rounded or cut a value, writing down what it kept ends the diff that would follow. */
function remedyFor(cause: MismatchCause, trace: AttributeTrace, { change }: Apply): Remedy | undefined {
  const { path, prior, planned, stored, problem } = trace;
  const alteration =
    problem && !identical(prior, stored) && !isSecretName(lastName(path)) ? alterationOf(planned, stored) : undefined;
  if (!change || !alteration || !(cause === "api-changed" || (cause === "unknown" && alteration.startsWith("cut"))))
    return undefined;
  const lead = `The value appears to have been ${alteration}, so ${trace.isFatal ? "the apply failed after changing the object, and will fail" : "every plan will show this change"} again. If the stored value is acceptable, put it in the configuration`;
  return writing({ change, instances: change.configuration?.instances }, [{ path, value: stored }], lead);
}

function resultFor({ trace, path, cause, severity, harmless, isReordered }: Mismatch, apply: Apply): RuleResult {
  const attribute = formatPath(path);
  if (harmless) return harmlessDifference(attribute, harmless, trace);
  const { problem } = trace;
  const isInferred = apply.gaps.has("requests-inferred");
  const warning = apiWarningOn(trace);
  const details = [
    warning && `The API warned: ${shortened(warning)}`,
    path.length < trace.path.length && `The values shown belong to ${formatPath(trace.path)}.`,
    ...describeDifferingBlocks(trace),
    problem && problem.kind !== "value" && `Terraform says: ${shortened(problem.text)}`,
    describeConversion(trace.sent) ?? describeConversion(trace.returned),
    isInferred && INFERRED,
  ].filter((detail) => typeof detail === "string");
  return {
    severity,
    attribute,
    cause,
    ...messageFor(cause, trace),
    advice: adviceFor(cause, trace, apply),
    ...remedyFor(cause, trace, apply),
    ...(isReordered && REORDERED),
    ...(warning && API_WARNING_WORDS),
    ...tracedValuesOf(trace),
    details: details.length ? details : undefined,
    inferred: isInferred || undefined,
  };
}

function findingForField(trace: AttributeTrace): RuleFinding {
  const field = formatPath(trace.path);
  const details = describeDifferingBlocks(trace);
  const { messageId, message } = messageFor("api-changed", trace);
  return {
    severity: "warning",
    field,
    cause: "api-changed",
    messageId: idQuoting(messageId, withoutInstanceNames(field)),
    message: `${field}: ${message}`,
    advice:
      "This log has no plan, so the request was compared with the API's later response. Either the API did not accept the value, or something else changed it in between.",
    ...tracedValuesOf(trace),
    planned: undefined,
    details: details.length ? details : undefined,
  };
}

/** Whether a changed field is that of an attribute which Terraform warned of, and so is reported under that name. */
function isAlreadyTraced({ sent, returned }: AttributeTrace, traces: readonly AttributeTrace[]): boolean {
  return traces.some(
    (other) =>
      other.returned.field === returned.field ||
      (hasValue(other.sent.value) &&
        other.sent.exchange === sent.exchange &&
        (mayBeSame(other.sent.value, sent.value) || sent.field?.startsWith(other.sent.field ?? "\0"))),
  );
}

export const valueMismatch: Rule = {
  name: "value-mismatch",
  summary: "A planned value did not end up in the API or in the state.",
  expected: "The API and the state hold the planned value.",
  points: POINTS,
  apply(apply, { traces, unplanned }) {
    const mismatches = traces.length ? mismatchesIn(apply, traces) : [];
    const fields = unplanned.filter((field) => isChangedByApi(field) && !isAlreadyTraced(field, traces));
    return [...mismatches.map((mismatch) => resultFor(mismatch, apply)), ...fields.map(findingForField)];
  },
  error: {
    kind: "result",
    check([error], _operation, found) {
      if (found.some((result) => "severity" in result)) return [];
      return [
        {
          severity: "error",
          cause: "unknown",
          messageId: "no-attribute",
          message: "the result differs from the plan, and the log does not say in which attribute",
          advice:
            "Terraform names the attribute on the console only. Add that output as a second file, or capture with 2>&1.",
          evidence: [lineEvidence("error", error.at)],
        },
      ];
    },
  },
};
