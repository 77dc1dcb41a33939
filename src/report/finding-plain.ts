import { type Evidence, FAULTY_POINT, type Finding, POINTS } from "../model/finding.js";
import { stringify } from "../model/value.js";
import type { Redacted } from "../redact/redactor.js";
import { clipEnd } from "./layout.js";
import { printable, printableHcl } from "./printable.js";
import { diffValues } from "./value-diff.js";

/** GitHub's runner cuts a message at 4,096 characters. Each line gets its share, so that the advice is never lost. */
const MESSAGE = 4_000;
const LONGEST_LINE = 600;
const SHOWN_DETAILS = 8;
/** The characters that the advice and its HCL may take together. */
const LONGEST_ADVICE = 2_000;

/** A finding's address and message, in one line. */
export function titleOf({ address, attribute, field, message }: Redacted<Finding>): string {
  const caption = [address, attribute ?? field].filter(Boolean).join(" ");
  return printable(clipEnd(caption ? `${caption}: ${message}` : message, LONGEST_LINE));
}

/** The part that differs, for values that are too long to be compared by eye. */
export function differenceOf(finding: Finding, width: number): string[] {
  const points = [finding.cause && FAULTY_POINT[finding.cause], "returned", "stored"] as const;
  const changed = points.find((point) => point && finding[point] !== undefined);
  const [fromName, toName] = changed ? (["planned", changed] as const) : (["prior", "planned"] as const);
  const [from, to] = [finding[fromName], finding[toName]];
  if (from === undefined || to === undefined || [from, to].every((value) => stringify(value).length <= width))
    return [];
  const lines = diffValues(from, to, width).map(({ sign, text }) => `${sign} ${text}`);
  return lines.length ? [`${fromName} (-) against ${toName} (+):`, ...lines] : [];
}

/**
 * The advice and its HCL. Half a command or half a block is useless, so a text that does not fit is left out entirely.
 */
function adviceLines({ advice, remedy }: Finding): string[] {
  const sentences = printable(advice);
  if (sentences.length > LONGEST_ADVICE) return ["The advice is too long to show here: --format json has it."];
  // `](` can stand only in a string, and SARIF would take it for a link.
  const hcl = remedy ? printableHcl(remedy.replaceAll("](", "]\\u0028")) : [];
  const lines = sentences ? [sentences, ...hcl] : hcl;
  return lines.join("\n").length <= LONGEST_ADVICE
    ? lines
    : [sentences, "The configuration is too long to show here: --format json has it as `remedy`."];
}

/** A finding as a few plain lines, for a tool that draws them itself. `related` goes before the advice. */
export function plainLines(finding: Redacted<Finding>, related: readonly string[] = []): string[] {
  const { details = [], evidence } = finding;
  const values = POINTS.flatMap((point) => {
    const note = evidence.find(({ role }) => role === point)?.note;
    return note || finding[point] !== undefined ? `${point}: ${note ?? stringify(finding[point])}` : [];
  });
  const unshown = details.length - SHOWN_DETAILS;
  const facts = [...details.slice(0, SHOWN_DETAILS), ...(unshown > 0 ? [`and ${unshown} more in --format json`] : [])];
  const middle = [...values, ...differenceOf(finding, LONGEST_LINE / 3), ...facts, ...related];
  const advice = adviceLines(finding);
  const room = MESSAGE - LONGEST_LINE - advice.join("\n").length;
  const share = Math.min(LONGEST_LINE, Math.floor(room / middle.length) - 1);
  const shown = (line: string, width: number): string => clipEnd(printable(line.slice(0, 2 * width)), width);
  return [titleOf(finding), ...middle.map((line) => shown(line, share)), ...advice];
}

/** The log line at which the value went wrong, for a tool that shows only one location. */
export function faultOf({ evidence, cause }: Finding): Evidence | undefined {
  const roles = [cause && FAULTY_POINT[cause], "error", "panic", "stored"];
  return roles.map((role) => evidence.find((item) => item.role === role)).find(Boolean) ?? evidence[0];
}
