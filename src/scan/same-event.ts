import { ruleNamed } from "../detectors/index.js";
import { type Finding, SEVERITIES } from "../model/finding.js";

const CAME_BACK = "This is a perpetual diff: the plan after the apply shows the change again.";

function overlaps({ attribute: one = "" }: Finding, { attribute: other = "" }: Finding): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return short !== "" && long.startsWith(short) && /^$|^[.[]/.test(long.slice(short.length));
}

/**
 * A perpetual diff and the apply's fault that causes it are one problem. The more informative finding is shown for
 * both, and harmless findings on that attribute are dropped.
 */
export function withEventsJoined(findings: readonly Finding[]): Finding[] {
  const keyOf = ({ unit, address }: Finding): string => `${unit} ${address}`;
  const isRecurring = ({ rule, cause }: Finding): boolean => !!ruleNamed(rule)?.recurs && cause !== undefined;
  const copies = findings.map((finding) => ({ ...finding }));
  const recurring = new Map<string, Finding[]>();
  for (const finding of copies.filter(isRecurring))
    if (!recurring.get(keyOf(finding))?.push(finding)) recurring.set(keyOf(finding), [finding]);
  return copies.filter((finding) => {
    const diff = isRecurring(finding)
      ? undefined
      : recurring.get(keyOf(finding))?.find((other) => overlaps(other, finding));
    if (!diff) return true;
    if (finding.severity === "info") return false;
    if (diff.cause === "unknown" && finding.cause && finding.cause !== "unknown") {
      diff.restated = true;
      Object.assign(finding, {
        perpetual: true,
        details: [CAME_BACK, ...(finding.perpetual ? [] : (finding.details ?? []))],
      });
    } else {
      finding.restated = true;
      if (SEVERITIES.indexOf(finding.severity) < SEVERITIES.indexOf(diff.severity)) diff.severity = finding.severity;
    }
    return true;
  });
}
