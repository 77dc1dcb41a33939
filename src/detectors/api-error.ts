import { apiMessageOf } from "../correlate/api-message.js";
import { hasFailed } from "../model/exchange.js";
import { oneLine } from "../model/text.js";
import { errorsOf, failingExchange, statusIn, textOf } from "./errors.js";
import { lineEvidence, requestEvidence, responseEvidence, shortened } from "./evidence.js";
import type { Rule } from "./rule.js";

function adviceFor(status: number | undefined): string {
  if (status === 401 || status === 403)
    return "Check the credentials, and that they have the permission that the API names.";
  if (status === 404) return "Something that the request refers to does not exist: check the ids and names in it.";
  if (status === 409)
    return "The object exists already or is being changed: import it, rename it, or wait and apply again.";
  if (status === 429) return "The API kept throttling: lower -parallelism, or raise the provider's retries.";
  if (status && status >= 500) return "The fault is on the API's side: apply again, and tell its operator if it stays.";
  return "Change what the API's message names, and apply again.";
}

export const apiError: Rule = {
  name: "api-error",
  summary: "A request failed for good and failed its resource.",
  check(operation) {
    const [error] = errorsOf(operation, "api");
    if (!error) return [];
    const exchange = failingExchange(operation, error);
    const status = exchange && hasFailed(exchange) ? exchange.response?.status : statusIn(error);
    const said = exchange?.response && apiMessageOf(exchange.response);
    const what = status ? `the API answered ${status}` : "the API's operation failed";
    return [
      {
        severity: "error",
        message: `${what}: ${shortened(oneLine(said ?? textOf(error)))}`,
        advice: adviceFor(status),
        status,
        evidence: [
          ...(exchange ? [requestEvidence("request", exchange), responseEvidence("response", exchange)] : []),
          lineEvidence("error", error.at),
        ],
      },
    ];
  },
};
