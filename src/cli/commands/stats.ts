import { type Command, InvalidArgumentError } from "commander";
import { stringify } from "../../model/value.js";
import { REPORT_VERSION } from "../../report/json.js";
import { printableJson } from "../../report/printable.js";
import { renderStats } from "../../report/stats-text.js";
import { Timeline } from "../../stats/stats.js";
import { formatOption, type InputFlags, withInputFlags } from "../inputs.js";
import { type LiveFlags, withLiveFlags } from "../live-input.js";
import { Output } from "../output.js";
import { scanInput } from "../scanning.js";

interface StatsFlags extends InputFlags, LiveFlags {
  format: "text" | "json";
  top: number;
  output?: string;
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number greater than 0.");
  return Number(text);
}

async function runStats(files: string[], flags: StatsFlags): Promise<void> {
  const timeline = new Timeline();
  const { redactor } = await scanInput(files, flags, timeline);
  const stats = redactor.data(timeline.stats());
  const output = await Output.open(flags.output);
  await output.write([
    flags.format === "json"
      ? `${printableJson(stringify({ version: REPORT_VERSION, ...stats }, 2))}\n`
      : renderStats(stats, output.style(160), flags.top),
  ]);
  await output.close();
}

export function addStatsCommand(program: Command): void {
  withLiveFlags(withInputFlags(program.command("stats")))
    .description("show where the time went: phases, critical path, slowest resources and throttling")
    .argument("[file...]", "log files (omit or use - for standard input)")
    .addOption(formatOption(["text", "json"]))
    .option("--top <count>", "number of slowest resources to list", parseCount, 10)
    .option("-o, --output <file>", "write the result to a file")
    .action(runStats);
}
