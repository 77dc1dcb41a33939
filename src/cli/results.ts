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
  /** The rarer ones are loaded when asked for, to keep the start-up short. */
  load(): Promise<Render>;
  /** It can be written a finding at a time, as a run goes on: for people, or as records. */
  streams?: "prose" | "records";
  /** It shows each finding's excerpt of the log, which a scan keeps only on request. */
  needsProof?: boolean;
}

const FORMATS = {
  text: { load: async () => renderText, streams: "prose" },
  json: { load: async () => renderJson },
  ndjson: { load: async () => renderNdjson, streams: "records" },
  markdown: { load: async () => (await import("../report/markdown.js")).renderMarkdown, needsProof: true },
  sarif: { load: async () => (await import("../report/sarif.js")).renderSarif },
  github: { load: async () => (await import("../report/github.js")).renderGithub },
} satisfies Record<string, Format>;

export function formatOf({ format }: ResultFlags): Format {
  return FORMATS[format];
}

export async function reportOptionsOf(flags: InputFlags & ResultFlags, module?: string): Promise<ScanOptions> {
  return { ...(await scanOptionsOf(flags, module)), all: flags.all, proof: formatOf(flags).needsProof };
}

/** The severities that make the exit code 1, for each value of `--fail-on`. */
const FAILING = {
  error: ["error"],
  warning: ["error", "warning"],
  inconclusive: ["error", "warning"],
  never: [],
} satisfies Record<string, Severity[]>;

/** The flags of every command that reports findings. */
export interface ResultFlags {
  format: keyof typeof FORMATS;
  all?: boolean;
  failOn?: keyof typeof FAILING;
  output?: string;
}

export function withResultFlags(command: Command): Command {
  return command
    .addOption(formatOption(Object.keys(FORMATS)))
    .option("-a, --all", "also show harmless warnings")
    .addOption(
      new Option("--fail-on <severity>", "what makes the exit code 1; inconclusive also fails a run that is not clean")
        .choices(Object.keys(FAILING))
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
  const failing: Severity[] = FAILING[failOn];
  return report.findings.some(({ severity }) => failing.includes(severity)) ? 1 : 0;
}
