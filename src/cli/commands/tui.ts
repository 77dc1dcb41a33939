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
    .description("explore findings, requests, resources and the log in the terminal")
    .argument("[file...]", "logs; none or - reads standard input")
    .option("-a, --all", "start with harmless warnings shown")
    .action(runTui);
}
