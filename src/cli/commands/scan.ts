import { type Command, Option } from "commander";
import { type InputFlags, sourcesOf, withInputFlags } from "../inputs.js";
import { type LiveFlags, liveInputOf, withLiveFlags } from "../live-input.js";
import { exitCodeOf, type ResultFlags, reportOptionsOf, withResultFlags, writeReport } from "../results.js";
import { scanSources } from "../scanning.js";
import { runTui } from "./tui.js";

type ScanFlags = InputFlags & ResultFlags & LiveFlags & { interactive?: boolean };

async function run(files: string[], flags: ScanFlags): Promise<void> {
  if (flags.interactive) return runTui(files, flags);
  const options = await reportOptionsOf(flags);
  const live = await liveInputOf(files, flags);
  if (live) {
    const { reportLive } = await import("../live-report.js");
    process.exitCode = await reportLive(live, options, flags);
    return;
  }
  const { report } = await scanSources(await sourcesOf(files), options);
  await writeReport(report, flags);
  process.exitCode = exitCodeOf(report, flags);
}

export function addScanCommand(program: Command): void {
  withLiveFlags(withResultFlags(withInputFlags(program)))
    .argument("[file...]", "logs, plain or gzip; several are one run's parts; none or - reads standard input")
    .addOption(
      new Option("-i, --interactive", "explore in the terminal, as `tui` does").conflicts(["format", "output"]),
    )
    .action(run);
}
