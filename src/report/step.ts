import { type Evidence, FAULTY_POINT, type Finding, type Point } from "../model/finding.js";
import type { Json } from "../model/value.js";

/** What a finding shows at one of the four points. */
export interface PointValue {
  evidence: Evidence | undefined;
  isFaulty: boolean;
  /** Missing if `note` is shown instead. */
  value: Json | undefined;
  note: string;
}

export function stepOf(finding: Finding, point: Point): PointValue {
  const evidence = finding.evidence.find(({ role }) => role === point);
  const isFaulty =
    finding.cause !== undefined && FAULTY_POINT[finding.cause] === point && (!!evidence || point === "sent");
  const note = evidence?.note || (isFaulty && point === "sent" ? "no request" : "not in the log");
  return { evidence, isFaulty, value: evidence?.note ? undefined : finding[point], note };
}
