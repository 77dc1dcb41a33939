import { isWrite } from "../api/intent.js";
import { hasFailed } from "../model/exchange.js";
import { inconsistenciesOf } from "../model/operation.js";
import { errorsOf } from "./errors.js";
import { lineEvidence, providerOf, requestEvidence, responseEvidence } from "./evidence.js";
import type { Rule } from "./rule.js";

export const vanished: Rule = {
  name: "vanished",
  summary: "The object was created or updated, then read as absent.",
  expected: "The object can be read after it is written.",
  check(operation) {
    const warned = inconsistenciesOf(operation, "result").find(({ problems }) =>
      problems.some(({ path, kind }) => kind === "vanished" && !path.length),
    );
    const [error] = errorsOf(operation, "vanished");
    const at = error?.at ?? warned?.at;
    if (!at) return [];
    const write = operation.exchanges.findLast((exchange) => isWrite(exchange.request) && !hasFailed(exchange));
    const last = operation.exchanges.at(-1);
    const read = last && last !== write && last.pairing !== "guessed" ? last : undefined;
    return [
      {
        severity: "error",
        message: "the object was written, then read as absent",
        advice: `It probably exists, outside the state: look for it and import it before you apply again. Either the API is slow to show new objects and ${providerOf(operation)} does not wait, or the provider reads it under the wrong id.`,
        source: error?.configuredAt,
        evidence: [
          ...(write ? [{ ...requestEvidence("request", write), status: write.response?.status }] : []),
          ...(read ? [responseEvidence("response", read)] : []),
          lineEvidence("error", at),
        ],
      },
    ];
  },
};
