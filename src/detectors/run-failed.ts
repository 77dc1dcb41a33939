import type { Diagnostic } from "../model/diagnostic.js";
import { oneLine } from "../model/text.js";
import { errorsOf, textOf } from "./errors.js";
import { lineEvidence, shortened } from "./evidence.js";
import type { Rule } from "./rule.js";

function adviceFor(error: Diagnostic): string {
  const text = textOf(error);
  if (error.source === "wrapper")
    return "The log shows that the command failed, but not why. Capture its standard error too, with 2>&1.";
  if (/state lock/i.test(text))
    return "Another run holds the lock: wait for it, and use force-unlock only if it is gone.";
  if (/timeout|timed out|deadline exceeded/i.test(text))
    return "The object may still be changing: check it, and raise the resource's timeouts if it is only slow.";
  if (/^Plugin did not respond/.test(text))
    return "The provider stopped without a panic in this log: check whether it ran out of memory or was killed.";
  return "No other rule explains this error, so go by its own words.";
}

export const runFailed: Rule = {
  name: "run-failed",
  summary: "The run failed with an error that no other rule explains.",
  check(operation) {
    return errorsOf(operation, "other").map((error) => ({
      severity: "error",
      message: shortened(oneLine(error.summary)),
      advice: adviceFor(error),
      details: error.detail ? [shortened(oneLine(error.detail), 600)] : undefined,
      evidence: [lineEvidence("error", error.at)],
    }));
  },
};
