import { withoutKeys } from "../model/address.js";
import type { Coverage } from "../model/coverage.js";
import type { Finding } from "../model/finding.js";
import { counted, withCommas } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import type { Report } from "../scan/scan.js";
import { findingLines } from "./finding-text.js";
import { type Style, wrap } from "./layout.js";
import { printable } from "./printable.js";

interface Entry {
  finding: Redacted<Finding>;
  twins: string[];
}

/** One entry for a fault that several instances of a resource have. */
function entriesOf(findings: readonly Redacted<Finding>[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [index, finding] of findings.entries()) {
    const { unit, rule, severity, address, attribute, cause, status, message } = finding;
    const fault = [
      unit,
      rule,
      severity,
      attribute,
      cause,
      status,
      message.replace(/\([^()]{0,200}\)|'[^']{0,200}'|\d+/g, ""),
    ].join("\n");
    const key = address ? `${withoutKeys(address)}\n${fault}` : String(index);
    const entry = entries.get(key);
    if (entry && address) entry.twins.push(address);
    else entries.set(key, { finding, twins: [] });
  }
  return [...entries.values()];
}

/** The counts, and what could not be checked. */
export function summaryLines({ findings, coverage }: Report, style: Style): string[] {
  const count = (severity: Finding["severity"]): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const errors = count("error");
  const warnings = count("warning");
  const infos = count("info");
  const verdict = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")]
    .filter(Boolean)
    .join(", ");
  const paint = errors ? style.red : warnings ? style.yellow : style.green;
  const headline = verdict || "No problems found";
  const [first = "", ...rest] = packed([headline, ...tallies(coverage, infos)], style.width);
  const notes = coverage.notes.flatMap(({ message, file, line }) =>
    wrap(printable(file ? `${file}:${line}: ${message}` : message), style.width),
  );
  return [style.bold(paint(headline)) + first.slice(headline.length), ...rest, ...notes.map(style.dim)];
}

function tallies(
  { hidden, ignored, runs, changed_resources: changed, compared_resources: compared, requests }: Coverage,
  infos: number,
): string[] {
  return [
    infos && `${infos} harmless`,
    hidden && `${counted(hidden, "harmless warning")} hidden (--all shows ${hidden === 1 ? "it" : "them"})`,
    ignored && `${ignored} ignored by the configuration`,
    runs > 1 && counted(runs, "run"),
    `${counted(changed, "changed resource")}${changed ? ` (${withCommas(compared)} compared)` : ""}, ${counted(requests, "request")}`,
  ].filter((part) => typeof part === "string");
}

function packed(parts: string[], width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 3 + part.length <= width) lines[lines.length - 1] = `${last} · ${part}`;
    else lines.push(part);
  }
  return lines;
}

export function* findingsText(findings: readonly Redacted<Finding>[], style: Style): Generator<string> {
  for (const { finding, twins } of entriesOf(findings)) yield `${findingLines(finding, style, twins).join("\n")}\n\n`;
}

export function* renderText(report: Report, style: Style): Generator<string> {
  yield* findingsText(report.findings, style);
  yield `${summaryLines(report, style).join("\n")}\n`;
}
