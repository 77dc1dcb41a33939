import type { Command } from "commander";
import { renderJson, renderNdjson } from "../report/json.js";
import type { Style } from "../report/layout.js";
import { renderMarkdown } from "../report/markdown.js";
import { renderText } from "../report/text.js";
import type { Report } from "../scan/scan.js";
import { formatOption } from "./inputs.js";
import { Output } from "./output.js";

const FORMATS = {
  text: renderText,
  json: renderJson,
  ndjson: renderNdjson,
  markdown: renderMarkdown,
} satisfies Record<string, (report: Report, style: Style) => Iterable<string>>;

/** The flags of every command that reports findings. */
export interface ResultFlags {
  format: keyof typeof FORMATS;
  all?: boolean;
  output?: string;
}

export function withResultFlags(command: Command): Command {
  return command
    .addOption(formatOption(Object.keys(FORMATS)))
    .option("-a, --all", "also show harmless warnings")
    .option("-o, --output <file>", "write the result to a file");
}

export async function writeReport(report: Report, flags: ResultFlags): Promise<void> {
  const output = await Output.open(flags.output);
  await output.write(FORMATS[flags.format](report, output.style()));
  await output.close();
}

export function exitCodeOf(report: Report, _flags: ResultFlags): 0 | 1 {
  return report.findings.some(({ severity }) => severity !== "info") ? 1 : 0;
}
