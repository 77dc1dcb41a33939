import { formatPath, lastName } from "../model/path.js";
import type { AttributeTrace } from "../model/trace.js";
import { wordsOf } from "../model/words.js";
import { providerOf, responseEvidence } from "./evidence.js";
import { idQuoting, withoutInstanceNames } from "./message-id.js";
import { tracedValuesOf } from "./mismatch/describe.js";
import { looksServerOwned } from "./mismatch/server-owned.js";
import type { Rule } from "./rule.js";

/** A report of the object's state or of work on it, such as `pendingChanges` or `lastError`, goes away by itself. */
const REPORT =
  /^(?:state|pending|progress|error|warning|message|reason|condition|last|current|operation|task|ready|count)$/;

function isSetting({ path, prior, returned }: AttributeTrace): boolean {
  const words = path.flatMap((step) => wordsOf(lastName([step])));
  return (
    !words.some((word) => REPORT.test(word) || word === "status") &&
    !looksServerOwned(lastName(path), prior, returned.value)
  );
}

export const unplannedChange: Rule = {
  name: "unplanned-change",
  summary: "An update erased a setting that its plan does not mention.",
  expected: "An update keeps the settings that its plan does not change.",
  apply: (apply, { erased }) =>
    erased.filter(isSetting).map((trace) => {
      const field = formatPath(trace.path);
      const values = tracedValuesOf(trace);
      const { exchange } = trace.before;
      return {
        severity: "warning",
        field,
        messageId: idQuoting("erased", withoutInstanceNames(field)),
        message: `${field}: the update erased this setting, which the plan does not mention`,
        advice: `The request from ${providerOf(apply)} left this field out, and the API took that as removing it. If the resource has an attribute for the field, set the attribute to the old value. Otherwise restore the setting by hand after each update, and create a bug report with \`--format markdown\`.`,
        ...values,
        evidence: [...(exchange ? [{ ...responseEvidence("before", exchange), field }] : []), ...values.evidence],
      };
    }),
};
