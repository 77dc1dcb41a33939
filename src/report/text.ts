import type { Finding } from "../model/finding.js";
import type { Redacted } from "../redact/redactor.js";
import { foldKey } from "../scan/fold.js";
import type { Report } from "../scan/scan.js";
import { denialsText } from "./denials.js";
import { findingLines } from "./finding-text.js";
import { harmlessText, planText, uncheckedText } from "./grouped.js";
import type { Style } from "./layout.js";
import { printable } from "./printable.js";
import { summaryLines } from "./summary.js";

export { summaryLines };

interface Entry {
  finding: Redacted<Finding>;
  twins: string[];
}

/** One entry for a fault that several resources have. */
function entriesOf(findings: readonly Redacted<Finding>[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [index, finding] of findings.entries()) {
    const key = foldKey(finding) ?? String(index);
    const entry = entries.get(key);
    if (entry && finding.address) entry.twins.push(finding.address);
    else entries.set(key, { finding, twins: [] });
  }
  return [...entries.values()];
}

function remedyLines({ remedy }: Finding, style: Style): string[] {
  return remedy ? ["", ...remedy.split("\n").map((line) => `    ${style.green(printable(line))}`)] : [];
}

export function* findingsText(findings: readonly Redacted<Finding>[], style: Style): Generator<string> {
  const isHarmless = ({ severity, doubtful }: Finding): boolean => severity === "info" && !doubtful;
  for (const { finding, twins } of entriesOf(findings.filter((finding) => !isHarmless(finding) && !finding.restated)))
    yield `${[...findingLines(finding, style, twins), ...remedyLines(finding, style)].join("\n")}\n\n`;
  yield* harmlessText(findings.filter(isHarmless), style);
}

/** What follows the findings. */
export function* closingText(report: Report, style: Style): Generator<string> {
  yield* denialsText(report.findings, style);
  yield* planText(report.coverage, style);
  yield* uncheckedText(report.coverage, style);
  yield `${summaryLines(report, style).join("\n")}\n`;
}

export function* renderText(report: Report, style: Style): Generator<string> {
  yield* findingsText(report.findings, style);
  yield* closingText(report, style);
}
