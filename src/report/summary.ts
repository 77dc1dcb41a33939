// The verdict, the counts, and what could not be checked.
import type { Coverage } from "../model/coverage.js";
import type { Finding } from "../model/finding.js";
import { counted, withCommas } from "../model/text.js";
import type { Report } from "../scan/scan.js";
import { type Style, wrap } from "./layout.js";
import { printable } from "./printable.js";

function share(part: number, whole: number, noun: string): string {
  if (part < whole) return `${withCommas(part)} of ${counted(whole, noun)}`;
  return whole === 1 ? `the ${noun}` : `all ${counted(whole, noun)}`;
}

function whatIsOpen(coverage: Coverage): string {
  const { notes, changed_resources: changed, unchecked_resources: unchecked = 0 } = coverage;
  const { planned_values: planned = 0, confirmed_values: confirmed = 0 } = coverage;
  const has = (...codes: string[]): boolean => notes.some(({ code }) => codes.includes(code));
  if (has("cut-off", "in-flight")) return "the log ends before the run does";
  if (unchecked && notes.length === 1 && has("no-field") && confirmed)
    return `${share(planned - confirmed, planned, "planned value")} could not be checked`;
  if (unchecked)
    return `${share(unchecked, Math.max(changed, unchecked), "change")} could not be ${confirmed ? "fully " : ""}checked`;
  return has("no-apply", "no-windows") ? "no change could be checked" : "not everything could be checked";
}

function headlineOf({ findings, coverage }: Report): string {
  const count = (severity: Finding["severity"]): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const [errors, warnings] = [count("error"), count("warning")];
  if (errors || warnings)
    return [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean).join(", ");
  return coverage.verdict === "clean" ? "No problems found" : `Nothing found, but ${whatIsOpen(coverage)}`;
}

function tallies({ findings, coverage }: Report): string[] {
  const { hidden, hidden_kinds: kinds = 1, ignored, runs, changed_resources: changed, requests } = coverage;
  const { planned_values: planned = 0, confirmed_values: confirmed = 0 } = coverage;
  const infos = findings.filter(({ severity }) => severity === "info").length;
  return [
    infos && `${withCommas(infos)} harmless`,
    hidden && `${counted(kinds, "kind")} of harmless warning hidden (--all)`,
    ignored && `${ignored} ignored by the configuration`,
    runs > 1 && counted(runs, "run"),
    `${counted(changed, "changed resource")}, ${counted(requests, "request")}`,
    planned && `${withCommas(confirmed)} of ${counted(planned, "planned value")} confirmed`,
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

/** The first line is the verdict. */
export function summaryLines(report: Report, style: Style): string[] {
  const { findings, coverage } = report;
  const paint = findings.some(({ severity }) => severity === "error")
    ? style.red
    : coverage.verdict === "clean"
      ? style.green
      : style.yellow;
  const headline = headlineOf(report);
  const [first = "", ...rest] = packed([headline, ...tallies(report)], style.width);
  const notes = coverage.notes.flatMap(({ message, file, line }) =>
    wrap(printable(file ? `${file}:${line}: ${message}` : message), style.width),
  );
  return [style.bold(paint(headline)) + first.slice(headline.length), ...rest, ...notes.map(style.dim)];
}
