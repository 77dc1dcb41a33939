import { type Command, InvalidArgumentError } from "commander";
import { readLive } from "../../live/read-live.js";
import { stringify } from "../../model/value.js";
import { REPORT_VERSION } from "../../report/json.js";
import { printableJson } from "../../report/printable.js";
import { renderStats } from "../../report/stats-text.js";
import { Scan, type ScanHooks } from "../../scan/scan.js";
import { Timeline } from "../../scan/stats.js";
import { formatOption, type InputFlags, scanOptionsOf, scanSources, sourcesOf, withInputFlags } from "../inputs.js";
import { type LiveFlags, liveInputOf, stderrRelay, withLiveFlags } from "../live-input.js";
import { Output } from "../output.js";

interface StatsFlags extends InputFlags, LiveFlags {
  format: "text" | "json";
  top: number;
  output?: string;
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a number above 0.");
  return Number(text);
}

async function read(files: string[], flags: StatsFlags, hooks: ScanHooks): Promise<Scan> {
  const options = await scanOptionsOf(flags);
  const live = await liveInputOf(files, flags);
  if (!live) return (await scanSources(await sourcesOf(files), options, hooks))[1];
  const scan = new Scan(options, hooks);
  const relay = live.isPipe ? stderrRelay(flags) : undefined;
  await readLive(scan, live.feed, { relay, bytes: live.saved?.write, prepare: () => scan.loadPlans() });
  live.saved?.close();
  return scan;
}

async function run(files: string[], flags: StatsFlags): Promise<void> {
  const timeline = new Timeline();
  const { redactor } = await read(files, flags, { operation: timeline.operation, exchange: timeline.exchange });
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
    .description("say where the time went: slowest resources, time and requests by type, throttling")
    .argument("[file...]", "logs; none or - reads standard input")
    .addOption(formatOption(["text", "json"]))
    .option("--top <count>", "how many of the slowest resources to list", parseCount, 10)
    .option("-o, --output <file>", "write the result to a file")
    .action(run);
}
