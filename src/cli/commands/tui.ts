import type { Command } from "commander";
import type { TuiFlags } from "../explore.js";
import { withInputFlags } from "../inputs.js";
import { withLiveFlags } from "../live-input.js";

export async function runTui(files: string[], flags: TuiFlags): Promise<void> {
  const { explore } = await import("../explore.js");
  process.exitCode = await explore(files, flags);
}

export function addTuiCommand(program: Command): void {
  withLiveFlags(withInputFlags(program.command("tui")))
    .description("browse findings, requests, resources and the log in a terminal UI")
    .argument("[file...]", "log files (omit or use - for standard input)")
    .option("-a, --all", "start with harmless warnings shown")
    .action(runTui);
}
