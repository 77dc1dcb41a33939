import { repeatsIn } from "../api/repeats.js";
import { isThrottled, isTransient } from "../api/retries.js";
import { hasFailed } from "../model/exchange.js";
import { counted } from "../model/text.js";
import { responseEvidence } from "./evidence.js";
import { isSerial } from "./failure/failure.js";
import type { Rule } from "./rule.js";

export const retry: Rule = {
  name: "retry",
  summary: "Requests failed for a moment and were tried again.",
  onlyInforms: true,
  requests({ exchanges, errors, wait, command }) {
    if (errors.length || wait?.on === "retry" || !exchanges.some(hasFailed)) return [];
    const retried = repeatsIn(exchanges)
      .filter(({ kind, count, accepted }) => kind === "retry" && (accepted || count > 1))
      .flatMap(({ tries }) => tries.filter(({ response }) => response && isTransient(response)));
    if (!retried.length) return [];
    const throttled = retried.some(({ response }) => response && isThrottled(response));
    const outcome = `${throttled ? "throttled" : "rejected"} and then retried`;
    return [
      {
        severity: "info",
        messageId: throttled ? "throttled" : "refused",
        message: `harmless: ${counted(retried.length, "request was", "requests were")} ${outcome}`,
        groupMessage: `harmless: some requests were ${outcome}`,
        advice: throttled && !isSerial(command) ? "If runs are slow, lower -parallelism." : "Nothing to do.",
        evidence: retried.slice(0, 5).map((exchange) => responseEvidence("response", exchange)),
      },
    ];
  },
};
