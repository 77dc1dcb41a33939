import { type Command, Option } from "commander";
import type { Severity } from "../model/finding.js";
import { renderJson, renderNdjson } from "../report/json.js";
import type { Style } from "../report/layout.js";
import { renderText } from "../report/text.js";
import type { Report, ScanOptions } from "../scan/scan.js";
import { formatOption, type InputFlags, scanOptionsOf } from "./inputs.js";
import { Output } from "./output.js";

type Render = (report: Report, style: Style) => Iterable<string>;

interface Format {
  /** Less common renderers are loaded on demand, to keep start-up fast. */
  load(): Promise<Render>;
  /** Set if the format can be written one finding at a time during a run, as text for people or as records. */
  streams?: "prose" | "records";
  /** The format shows a log excerpt for each finding. A scan keeps those excerpts only on request. */
  needsProof?: boolean;
}

const REPORT_FORMATS = {
  text: { load: async () => renderText, streams: "prose" },
  json: { load: async () => renderJson },
  ndjson: { load: async () => renderNdjson, streams: "records" },
  markdown: { load: async () => (await import("../report/markdown.js")).renderMarkdown, needsProof: true },
  sarif: { load: async () => (await import("../report/sarif.js")).renderSarif },
  github: { load: async () => (await import("../report/github.js")).renderGithub },
} satisfies Record<string, Format>;

export function formatOf({ format }: ResultFlags): Format {
  return REPORT_FORMATS[format];
}

export async function reportOptionsOf(flags: InputFlags & ResultFlags, module?: string): Promise<ScanOptions> {
  return { ...(await scanOptionsOf(flags, module)), all: flags.all, proof: formatOf(flags).needsProof };
}

/** The severities that make the exit code 1, for each value of `--fail-on`. */
const FAILING_SEVERITIES = {
  error: ["error"],
  warning: ["error", "warning"],
  inconclusive: ["error", "warning"],
  never: [],
} satisfies Record<string, Severity[]>;

/** The flags of every command that reports findings. */
export interface ResultFlags {
  format: keyof typeof REPORT_FORMATS;
  all?: boolean;
  failOn?: keyof typeof FAILING_SEVERITIES;
  output?: string;
}

export function withResultFlags(command: Command): Command {
  return command
    .addOption(formatOption(Object.keys(REPORT_FORMATS)))
    .option("-a, --all", "also show harmless warnings")
    .addOption(
      new Option(
        "--fail-on <severity>",
        "lowest severity that gives exit code 1; inconclusive is like warning, but also fails a run that could not be fully checked",
      )
        .choices(Object.keys(FAILING_SEVERITIES))
        .default("warning"),
    )
    .option("-o, --output <file>", "write the result to a file");
}

export async function writeReport(report: Report, flags: ResultFlags): Promise<void> {
  const render: Render = await formatOf(flags).load();
  const output = await Output.open(flags.output);
  await output.write(render(report, output.style()));
  await output.close();
}

export function exitCodeOf(report: Report, { failOn = "warning" }: ResultFlags): 0 | 1 {
  if (failOn === "inconclusive" && report.coverage.verdict !== "clean") return 1;
  const failing: Severity[] = FAILING_SEVERITIES[failOn];
  return report.findings.some(({ severity }) => failing.includes(severity)) ? 1 : 0;
}
