import { SEVERITIES, type Severity } from "../model/finding.js";
import type { Position } from "../model/position.js";
import { counted } from "../model/text.js";
import type { Report } from "../scan/scan.js";
import { faultOf, plainLines, titleOf } from "./finding-plain.js";
import { styleOf } from "./layout.js";
import { printable } from "./printable.js";
import { GAVE_UP_NOTE, Repository } from "./sources/repository.js";
import { summaryLines } from "./text.js";

const ANNOTATION_COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", info: "notice" };
/** GitHub keeps this many annotations of each kind per step, and silently drops the rest. */
const MAX_ANNOTATIONS_PER_KIND = 10;

/**
 * Percent-encodes special characters, which the runner decodes, so that log text cannot end a command or start another.
 */
function encoded(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}

function annotation(severity: Severity, title: string, lines: string[], at?: Position): string {
  const properties = Object.entries({ ...(at && { file: at.file, line: String(at.line) }), title })
    .map(([name, value]) => `${name}=${encoded(printable(value), /[%:,]/g)}`)
    .join(",");
  return `::${ANNOTATION_COMMANDS[severity]} ${properties}::${encoded(lines.join("\n"), /[%\n]/g)}\n`;
}

/**
 * Renders GitHub Actions workflow commands: an annotation for each finding that GitHub will keep, a plain line for each
 * other finding, and a final notice with the coverage.
 */
export function* renderGithub(report: Report): Generator<string> {
  const repository = new Repository();
  const cuts: string[] = [];
  for (const severity of SEVERITIES) {
    const findings = report.findings.filter((finding) => finding.severity === severity);
    // The summary is a notice too.
    const rest = findings.splice(severity === "info" ? MAX_ANNOTATIONS_PER_KIND - 1 : MAX_ANNOTATIONS_PER_KIND);
    for (const finding of findings) {
      const fault = faultOf(finding);
      const inLog = fault && { file: repository.pathOf(fault.file) ?? fault.file, line: fault.line };
      const declared = repository.locate(finding);
      const related = declared && inLog ? [printable(`In the log: ${inLog.file}:${inLog.line}`)] : [];
      yield annotation(severity, `tflog-scan ${finding.rule}`, plainLines(finding, related), declared ?? inLog);
    }
    for (const finding of rest) yield `tflog-scan: ${severity} ${finding.rule} ${titleOf(finding)}\n`;
    if (rest.length) cuts.push(counted(rest.length, `more ${ANNOTATION_COMMANDS[severity]}`));
  }
  const notes = [
    ...(cuts.length
      ? [
          `Not annotated, because GitHub keeps only ${MAX_ANNOTATIONS_PER_KIND} annotations of each kind per step: ${cuts.join(", ")}. The step's log lists them.`,
        ]
      : []),
    ...(repository.gaveUp ? [GAVE_UP_NOTE] : []),
  ];
  const [verdict = "", ...gaps] = summaryLines(report, styleOf(1000, false));
  yield annotation("info", "tflog-scan", [verdict, ...notes, ...gaps]);
}
