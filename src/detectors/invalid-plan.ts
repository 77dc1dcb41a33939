import type { Diagnostic } from "../model/diagnostic.js";
import type { Operation } from "../model/operation.js";
import { formatPath } from "../model/path.js";
import { counted } from "../model/text.js";
import { toJson } from "../model/value.js";
import { lineEvidence, providerOf, reportAdvice } from "./evidence.js";
import type { Rule, RuleFinding } from "./rule.js";

function invalidPlanFinding({ inconsistency, configuredAt, at }: Diagnostic, operation: Operation): RuleFinding {
  const [problem] = inconsistency?.problems ?? [];
  const isWriteOnly = /\bwrite-only\b/.test(`${inconsistency?.text} ${problem?.text}`);
  return {
    severity: "error",
    attribute: problem?.path.length ? formatPath(problem.path) : undefined,
    messageId: isWriteOnly ? "write-only" : "not-allowed",
    message: isWriteOnly
      ? "the provider returned a value for a write-only attribute, which must stay null"
      : "the provider planned a value that the configuration does not allow",
    advice: isWriteOnly
      ? `Under \`terraform test\`, the value may come from a mock_provider or an override. If it does not, report the bug to ${providerOf(operation)}.`
      : `Setting the attribute to the planned value may work around the error. ${reportAdvice(operation)}`,
    planned: problem && toJson(problem.now),
    details: isWriteOnly
      ? undefined
      : inconsistency
        ? [`Terraform says: ${problem?.text ?? inconsistency.text}`]
        : ["Only the console output names the attribute."],
    source: configuredAt,
    evidence: [lineEvidence(problem ? "planned" : "error", at)],
  };
}

export const invalidPlan: Rule = {
  name: "invalid-plan",
  summary: "The provider planned a value that the configuration forbids.",
  expected: "The provider plans what the configuration says.",
  error: { kind: "plan", check: (errors, operation) => errors.map((error) => invalidPlanFinding(error, operation)) },
  warning({ stage, problems, at }) {
    if (stage !== "plan") return [];
    const say = (values: string): string =>
      `harmless: the provider's legacy SDK planned ${values} that the configuration does not set`;
    return [
      {
        severity: "info",
        messageId: "legacy-defaults",
        message: say(counted(problems.length, "value")),
        groupMessage: say("some values"),
        advice: "Nothing to do: these are the provider's defaults.",
        details: [problems.map(({ path }) => formatPath(path)).join(", ")],
        evidence: [lineEvidence("warning", at)],
      },
    ];
  },
};
