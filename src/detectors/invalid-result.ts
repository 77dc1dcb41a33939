import { formatPath } from "../model/path.js";
import { lineEvidence, reportAdvice } from "./evidence.js";
import type { Rule } from "./rule.js";

export const invalidResult: Rule = {
  name: "invalid-result",
  summary: "After the apply a value is still unknown, or the object is null or invalid.",
  expected: "The provider returns a complete object with no unknown values after the apply.",
  stage: "invalid-result",
  error: {
    kind: "invalid-result",
    check(errors, operation) {
      const [first] = errors;

      const problems = errors.flatMap((error) => error.inconsistency?.problems ?? []);
      const isUnknown = first.detail.includes("unknown value");
      const names = problems
        .map(({ path }) => formatPath(path))
        .filter(Boolean)
        .sort();
      return [
        {
          severity: "error",
          attribute: names.length === 1 ? names[0] : undefined,
          messageId: isUnknown ? "still-unknown" : "invalid-object",
          message: isUnknown
            ? "the provider left a value unknown after the apply"
            : "the provider returned an invalid object",
          advice: `The object may exist although the state is incomplete: check it before you apply again. ${reportAdvice(operation)}`,
          details: [
            isUnknown && names.length
              ? `Still unknown: ${names.join(", ")}.`
              : `Terraform says: ${first.detail || first.summary}`,
          ],
          source: first.configuredAt,
          evidence: [lineEvidence("error", first.at)],
        },
      ];
    },
  },
};
