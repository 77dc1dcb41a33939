import type { Severity } from "../model/finding.js";
import type { Position } from "../model/position.js";
import type { Report } from "../scan/scan.js";
import { faultOf, plainLines } from "./finding-plain.js";
import { styleOf } from "./layout.js";
import { printable } from "./printable.js";
import { summaryLines } from "./text.js";

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", info: "notice" };

/** The runner decodes these, so no text can end a command or start another. */
function encoded(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}

function annotation(severity: Severity, title: string, lines: string[], at?: Position): string {
  const properties = Object.entries({ ...(at && { file: at.file, line: String(at.line) }), title })
    .map(([name, value]) => `${name}=${encoded(printable(value), /[%:,]/g)}`)
    .join(",");
  return `::${COMMANDS[severity]} ${properties}::${encoded(lines.join("\n"), /[%\n]/g)}\n`;
}

/** GitHub Actions' workflow commands: an annotation for each finding, and a last one with the coverage. */
export function* renderGithub(report: Report): Generator<string> {
  for (const finding of report.findings)
    yield annotation(finding.severity, `tflog-scan ${finding.rule}`, plainLines(finding), faultOf(finding));
  yield annotation("info", "tflog-scan", summaryLines(report, styleOf(1000, false)));
}
