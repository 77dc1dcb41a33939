import { type Command, Option } from "commander";
import { type InputFlags, sourcesOf, withInputFlags } from "../inputs.js";
import { type LiveFlags, liveInputOf, withLiveFlags } from "../live-input.js";
import { exitCodeOf, type ResultFlags, reportOptionsOf, withResultFlags, writeReport } from "../results.js";
import { scanSources } from "../scanning.js";
import { runTui } from "./tui.js";

type ScanFlags = InputFlags & ResultFlags & LiveFlags & { interactive?: boolean };

async function runScan(files: string[], flags: ScanFlags): Promise<void> {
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
    .argument(
      "[file...]",
      "log files, plain or gzip; several files are read as parts of one run (omit or use - for standard input)",
    )
    .addOption(new Option("-i, --interactive", "open the terminal UI (same as `tui`)").conflicts(["format", "output"]))
    .action(runScan);
}
