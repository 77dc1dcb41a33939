import type { Command } from "commander";
import { InputError } from "../../model/errors.js";
import { formatOption, type InputFlags, scanOptionsOf, sourcesOf, withInputFlags } from "../inputs.js";
import { Output } from "../output.js";
import { scanSources } from "../scanning.js";

const FORMATS = {
  text: async () => (await import("../../report/diff-text.js")).renderDiffText,
  json: async () => (await import("../../report/diff-json.js")).renderDiffJson,
  markdown: async () => (await import("../../report/diff-markdown.js")).renderDiffMarkdown,
};

interface DiffFlags extends InputFlags {
  format: keyof typeof FORMATS;
  beforePlan?: string;
  afterPlan?: string;
  all?: boolean;
  output?: string;
}

const HELP = `
Example:
  tflog-scan diff before-upgrade.log after-upgrade.log

Exit codes: 0 nothing that matters differs, 1 something does, 2 wrong usage or unusable input.`;

async function run(before: string, after: string, flags: DiffFlags): Promise<void> {
  if (flags.protoDir) throw new InputError("--proto-dir belongs to one run. Give diff --before-plan and --after-plan.");
  const plans = { before: flags.beforePlan ?? flags.plan, after: flags.afterPlan ?? flags.plan };
  const options = await scanOptionsOf(flags);
  const both = await sourcesOf([before, after]);
  const sources = { before: both.slice(0, 1), after: both.slice(1) };
  const { compareLogs } = await import("../../diff/compare.js");
  const comparison = await compareLogs(
    async (side, hooks, redactor) =>
      (await scanSources(sources[side], { ...options, plan: plans[side] }, hooks, redactor)).scan,
    flags.all,
  );
  const render = await FORMATS[flags.format]();
  const output = await Output.open(flags.output);
  await output.write(render(comparison, output.style(140)));
  await output.close();
  process.exitCode = comparison.verdict === "different" ? 1 : 0;
}

export function addDiffCommand(program: Command): void {
  const command = withInputFlags(program.command("diff"))
    .description("compare two runs: what was sent, the calls that came or went, statuses, findings and times")
    .argument("<before>", "the log of the run that worked; - reads standard input")
    .argument("<after>", "the log to compare with it")
    .addOption(formatOption(Object.keys(FORMATS)))
    .option("--before-plan <file>", "the first run's plan, where the two have different ones")
    .option("--after-plan <file>", "the second run's plan")
    .option("-a, --all", "also show the ids, tokens and times that were set aside")
    .option("-o, --output <file>", "write the result to a file")
    .addHelpText("after", HELP)
    .action(run);
  command.options.find(({ long }) => long === "--proto-dir")?.hideHelp();
}
