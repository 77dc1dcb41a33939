import type { Finding } from "../model/finding.js";
import { counted } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import { foldKey, looseFoldKey } from "../scan/fold.js";
import type { Report } from "../scan/scan.js";
import { denialsText } from "./denials.js";
import { findingLines } from "./finding-text.js";
import { harmlessText, planText, uncheckedText } from "./grouped.js";
import type { Style } from "./layout.js";
import { outcomeText } from "./outcome.js";
import { printable } from "./printable.js";
import { listsAll, summaryLines } from "./summary.js";

export { summaryLines };

/** Findings on fewer map keys than this are shown separately, unless one remedy covers them all. */
const LEAST_FOLDED = 3;

interface ReportEntry {
  finding: Redacted<Finding>;
  twins: string[];
}

/** Merges the entries that have the same key and different addresses. */
function folded(all: readonly ReportEntry[], keyOf: (finding: Finding) => string | undefined): ReportEntry[] {
  const entries = new Map<string, ReportEntry>();
  for (const [index, { finding, twins }] of all.entries()) {
    const key = keyOf(finding) ?? String(index);
    const entry = entries.get(key);
    if (entry && finding.address && finding.address !== entry.finding.address) {
      entry.twins.push(finding.address, ...twins);
      const runs = new Set([...(entry.finding.runs ?? []), ...(finding.runs ?? [])]);
      if (runs.size) entry.finding = { ...entry.finding, runs: [...runs].sort((one, other) => one - other) };
    } else entries.set(entry ? String(index) : key, { finding, twins: [...twins] });
  }
  return [...entries.values()];
}

/** The entries of the latest run come first, since the user is most likely looking into that run. */
function entriesOf(findings: readonly Redacted<Finding>[]): ReportEntry[] {
  const lastRunOf = ({ finding }: ReportEntry): number => finding.runs?.at(-1) ?? Number.MAX_SAFE_INTEGER;
  const single = findings.map((finding) => ({ finding, twins: [] }));
  return withKeysFolded(folded(folded(single, foldKey), looseFoldKey)).sort(
    (one, other) => lastRunOf(other) - lastRunOf(one),
  );
}

/** One entry for a fault that many keys of one map have. */
function withKeysFolded(entries: readonly ReportEntry[]): ReportEntry[] {
  const maps = new Map<string, ReportEntry[]>();
  for (const [index, entry] of entries.entries()) {
    const { unit, address, rule, message, attribute = "", remedy } = entry.finding;
    const map = /^(.+)\["[^"]*"\]$/.exec(attribute)?.[1];
    const key = map ? [unit, address, rule, message, map, remedy, entry.twins].join("\n") : String(index);
    if (!maps.get(key)?.push(entry)) maps.set(key, [entry]);
  }
  return [...maps.values()].flatMap(([first, ...others]) => {
    if (!first || others.length < (first.finding.remedy ? 1 : LEAST_FOLDED)) return first ? [first, ...others] : [];
    const keys = others.map(({ finding: { attribute = "" } }) => attribute.slice(attribute.lastIndexOf('["') + 1, -1));
    const details = [
      ...(first.finding.details ?? []),
      `The same for ${counted(keys.length, "more key")}: ${keys.join(", ")}.`,
    ];
    return [{ ...first, finding: { ...first.finding, details } }];
  });
}

export function* findingsText(findings: readonly Redacted<Finding>[], style: Style, isFull = false): Generator<string> {
  const isHarmless = ({ severity, doubtful }: Finding): boolean => severity === "info" && !doubtful;
  for (const { finding, twins } of entriesOf(findings.filter((finding) => !isHarmless(finding) && !finding.restated)))
    yield `${findingLines(finding, style, twins, isFull).join("\n")}\n\n`;
  yield* harmlessText(findings.filter(isHarmless), style);
}

/** The part of the report after the findings. */
export function* closingText(report: Report, style: Style, isFull = listsAll(report)): Generator<string> {
  yield* denialsText(report.findings, style);
  yield* planText(report.coverage, style);
  yield* uncheckedText(report.coverage, style);
  yield `${summaryLines(report, style, isFull).join("\n")}\n`;
}

export function* renderText(report: Report, style: Style): Generator<string> {
  const outcome = outcomeText(report.coverage);
  if (outcome) yield `${style.bold(printable(outcome))}\n${report.findings.length ? "\n" : ""}`;
  yield* findingsText(report.findings, style, listsAll(report));
  yield* closingText(report, style);
}
