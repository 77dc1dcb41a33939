import type { Command } from "commander";
import { InputError } from "../../model/errors.js";
import { formatOption, type InputFlags, scanOptionsOf, sourcesOf, withInputFlags } from "../inputs.js";
import { Output } from "../output.js";
import { scanSources } from "../scanning.js";

const DIFF_FORMATS = {
  text: async () => (await import("../../report/diff-text.js")).renderDiffText,
  json: async () => (await import("../../report/diff-json.js")).renderDiffJson,
  markdown: async () => (await import("../../report/diff-markdown.js")).renderDiffMarkdown,
};

interface DiffFlags extends InputFlags {
  format: keyof typeof DIFF_FORMATS;
  beforePlan?: string;
  afterPlan?: string;
  all?: boolean;
  output?: string;
}

const HELP = `
Example:
  tflog-scan diff before-upgrade.log after-upgrade.log

Exit codes: 0 no significant differences, 1 significant differences,
2 wrong usage or unusable input.`;

async function runDiff(before: string, after: string, flags: DiffFlags): Promise<void> {
  if (flags.protoDir)
    throw new InputError("diff does not support --proto-dir. Use --before-plan and --after-plan instead.");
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
  const render = await DIFF_FORMATS[flags.format]();
  const output = await Output.open(flags.output);
  await output.write(render(comparison, output.style(140)));
  await output.close();
  process.exitCode = comparison.verdict === "different" ? 1 : 0;
}

export function addDiffCommand(program: Command): void {
  const command = withInputFlags(program.command("diff"))
    .description("compare two runs: values sent, API calls added or removed, status codes, findings and timings")
    .argument("<before>", "log of the baseline run, such as the last one that worked (- for standard input)")
    .argument("<after>", "log of the run to compare with the baseline")
    .addOption(formatOption(Object.keys(DIFF_FORMATS)))
    .option("--before-plan <file>", "JSON plan of the <before> run (overrides --plan)")
    .option("--after-plan <file>", "JSON plan of the <after> run (overrides --plan)")
    .option("-a, --all", "also show differences that were ignored as noise, such as ids, tokens and timestamps")
    .option("-o, --output <file>", "write the result to a file")
    .addHelpText("after", HELP)
    .action(runDiff);
  command.options.find(({ long }) => long === "--proto-dir")?.hideHelp();
}
