import type { Command } from "commander";
import { withInputFlags } from "../inputs.js";
import { withCaptureFlags } from "../live-input.js";
import { withResultFlags } from "../results.js";
import type { RunFlags } from "../supervise.js";

async function runAndScan(command: string[], flags: RunFlags): Promise<void> {
  const { supervise } = await import("../supervise.js");
  process.exitCode = await supervise(command, flags);
}

export function addRunCommand(program: Command): void {
  withCaptureFlags(withResultFlags(withInputFlags(program.command("run"))))
    .description("run terraform, tofu, terragrunt or pulumi with debug logging on, and scan the log as it is written")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the command to run, such as: terraform apply")
    .option(
      "--verify",
      "after a successful apply, run a plan with the same inputs to check that the changes took effect",
    )
    .passThroughOptions()
    .action(runAndScan);
}
