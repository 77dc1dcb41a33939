import { mayBeSame } from "../compare/equivalence.js";
import { formatPath } from "../model/path.js";
import { lineEvidence, shortened } from "./evidence.js";
import type { Rule } from "./rule.js";

export const drift: Rule = {
  name: "drift",
  summary: "A refresh found the object different from the state.",
  onlyInforms: true,
  warning({ stage, problems, at }) {
    if (stage !== "refresh") return [];
    const real = problems.filter(({ kind, was, now }) => kind !== "value" || !mayBeSame(was, now));
    return [
      {
        severity: "info",
        messageId: real.length ? "changed" : "respelled",
        message: real.length
          ? "the real object differs from the state"
          : "harmless: the refresh only changed the format of some values in the state",
        advice: real.length
          ? "If nobody changed the object, the last apply did not take effect. Scan the log of that apply."
          : "Nothing to do.",
        details: real.length
          ? real.slice(0, 10).map(({ text }) => shortened(text))
          : [problems.map(({ path }) => formatPath(path)).join(", ")],
        evidence: [lineEvidence("warning", at)],
      },
    ];
  },
};
