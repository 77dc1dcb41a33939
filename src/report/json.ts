import { stringify } from "../model/value.js";
import type { Report } from "../scan/scan.js";
import { jsonWithList, LIST_PLACEHOLDER } from "./json-list.js";
import { printableJson } from "./printable.js";

/** The version of the JSON report's format. Keys may be added without changing it. */
export const REPORT_VERSION = 1;

export function jsonLine(data: unknown): string {
  return `${printableJson(stringify(data))}\n`;
}

export function renderJson({ findings, coverage }: Report): Iterable<string> {
  return jsonWithList(
    { version: REPORT_VERSION, findings: LIST_PLACEHOLDER, coverage },
    findings,
    (finding) => finding,
  );
}

/** Renders one finding per line, then a line with the coverage. */
export function* renderNdjson({ findings, coverage }: Report): Generator<string> {
  for (const finding of findings) yield jsonLine(finding);
  yield jsonLine({ version: REPORT_VERSION, coverage });
}
