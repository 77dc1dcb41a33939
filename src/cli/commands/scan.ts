import type { Command } from "commander";
import { type InputFlags, scanOptionsOf, scanSources, sourcesOf, withInputFlags } from "../inputs.js";
import { exitCodeOf, type ResultFlags, withResultFlags, writeReport } from "../results.js";

async function run(files: string[], flags: InputFlags & ResultFlags): Promise<void> {
  const [report] = await scanSources(await sourcesOf(files), { ...(await scanOptionsOf(flags)), all: flags.all });
  await writeReport(report, flags);
  process.exitCode = exitCodeOf(report, flags);
}

export function addScanCommand(program: Command): void {
  withResultFlags(withInputFlags(program))
    .argument("[file...]", "logs, plain or gzip; several are one run's parts; none or - reads standard input")
    .action(run);
}
