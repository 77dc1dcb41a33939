import { formatPath } from "../model/path.js";
import { counted } from "../model/text.js";
import { toJson } from "../model/value.js";
import { errorsOf } from "./errors.js";
import { lineEvidence, reportAdvice } from "./evidence.js";
import type { Rule, RuleFinding } from "./rule.js";

export const invalidPlan: Rule = {
  name: "invalid-plan",
  summary: "The provider planned a value that the configuration forbids.",
  expected: "The provider plans what the configuration says.",
  check(operation) {
    const tolerated = operation.warnings
      .filter(({ stage }) => stage === "plan")
      .map(
        ({ problems, at }): RuleFinding => ({
          severity: "info",
          message: `harmless: the provider's legacy SDK planned ${counted(problems.length, "value")} that the configuration does not set`,
          advice: "Nothing to do: these are the provider's defaults.",
          details: [problems.map(({ path }) => formatPath(path)).join(", ")],
          evidence: [lineEvidence("warning", at)],
        }),
      );
    const failed = errorsOf(operation, "plan").map(({ inconsistency, configuredAt, at }): RuleFinding => {
      const [problem] = inconsistency?.problems ?? [];
      return {
        severity: "error",
        attribute: problem?.path.length ? formatPath(problem.path) : undefined,
        message: "the provider planned a value that the configuration does not allow",
        advice: `Setting the attribute to the planned value may get you past this. ${reportAdvice(operation)}`,
        planned: problem && toJson(problem.now),
        details: inconsistency
          ? [`Terraform says: ${problem?.text ?? inconsistency.text}`]
          : ["The attribute is named on the console only."],
        source: configuredAt,
        evidence: [lineEvidence(problem ? "planned" : "error", at)],
      };
    });
    return [...failed, ...tolerated];
  },
};
