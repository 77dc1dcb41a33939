import { stringify } from "../model/value.js";
import type { Report } from "../scan/scan.js";
import { printableJson } from "./printable.js";

/** The version of the JSON report's format. Keys may be added without changing it. */
export const REPORT_VERSION = 1;

export function jsonLine(data: unknown): string {
  return `${printableJson(stringify(data))}\n`;
}

function indented(data: unknown, indent: string): string {
  return printableJson(stringify(data, 2)).replaceAll("\n", `\n${indent}`);
}

/** Written a finding at a time, for a report can be larger than a string may be. */
export function* renderJson({ findings, coverage }: Report): Generator<string> {
  yield `{\n  "version": ${REPORT_VERSION},\n  "findings": [`;
  for (const [index, finding] of findings.entries()) yield `${index ? "," : ""}\n    ${indented(finding, "    ")}`;
  yield `${findings.length ? "\n  " : ""}],\n  "coverage": ${indented(coverage, "  ")}\n}\n`;
}

/** One finding a line, and last a line with the coverage. */
export function* renderNdjson({ findings, coverage }: Report): Generator<string> {
  for (const finding of findings) yield jsonLine(finding);
  yield jsonLine({ version: REPORT_VERSION, coverage });
}
