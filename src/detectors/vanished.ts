import { hasFailed } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import type { Position } from "../model/position.js";
import { lineEvidence, providerOf, requestEvidence, responseEvidence } from "./evidence.js";
import type { Rule, RuleFinding } from "./rule.js";

function vanishedFinding(operation: Operation, at: Position, source?: Position): RuleFinding {
  const write = operation.exchanges.findLast((exchange) => exchange.intent === "write" && !hasFailed(exchange));
  const last = operation.exchanges.at(-1);
  const read = last && last !== write && last.isReliable ? last : undefined;
  return {
    severity: "error",
    messageId: "vanished",
    message: "the provider wrote the object, but then could not find it",
    advice: `The object probably exists but is not in the state. Look for it, and import it before you apply again. Either the API is slow to show new objects and ${providerOf(operation)} does not wait, or the provider reads it under the wrong id.`,
    source,
    evidence: [
      ...(write ? [{ ...requestEvidence("request", write), status: write.response?.status }] : []),
      ...(read ? [responseEvidence("response", read)] : []),
      lineEvidence("error", at),
    ],
  };
}

export const vanished: Rule = {
  name: "vanished",
  summary: "The object was created or updated, then read as absent.",
  expected: "The object can be read after it is written.",
  error: {
    kind: "vanished",
    check: ([{ at, configuredAt }], operation) => [vanishedFinding(operation, at, configuredAt)],
  },
  warning({ stage, problems, at }, operation, found) {
    const hasVanished = stage === "result" && problems.some(({ path, kind }) => kind === "vanished" && !path.length);
    return hasVanished && !found.length ? [vanishedFinding(operation, at)] : [];
  },
};
