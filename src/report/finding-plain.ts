import { type Evidence, FAULTY_POINT, type Finding, POINTS } from "../model/finding.js";
import { stringify } from "../model/value.js";
import type { Redacted } from "../redact/redactor.js";
import { clipEnd } from "./layout.js";
import { printable } from "./printable.js";

const LONGEST_LINE = 600;

/** A finding as a few plain lines, for a tool that draws them itself. */
export function plainLines(finding: Redacted<Finding>): string[] {
  const { address, attribute, message, advice, details = [], evidence } = finding;
  const values = POINTS.flatMap((point) => {
    const note = evidence.find(({ role }) => role === point)?.note;
    return note || finding[point] !== undefined ? `${point}: ${note ?? stringify(finding[point])}` : [];
  });
  const subject = [address, attribute].filter(Boolean).join(" ");
  const lines = [subject ? `${subject}: ${message}` : message, ...values, ...details, advice];
  return lines.map((line) => clipEnd(printable(line), LONGEST_LINE));
}

/** The line at which it went wrong, for a tool that shows one place only. */
export function faultOf({ evidence, cause }: Finding): Evidence | undefined {
  const roles = [cause && FAULTY_POINT[cause], "error", "panic", "stored"];
  return roles.map((role) => evidence.find((item) => item.role === role)).find(Boolean) ?? evidence[0];
}
