import type { Command } from "commander";
import { withInputFlags } from "../inputs.js";
import { withCaptureFlags } from "../live-input.js";
import { withResultFlags } from "../results.js";
import type { RunFlags } from "../supervise.js";

async function run(command: string[], flags: RunFlags): Promise<void> {
  const { supervise } = await import("../supervise.js");
  process.exitCode = await supervise(command, flags);
}

export function addRunCommand(program: Command): void {
  withCaptureFlags(withResultFlags(withInputFlags(program.command("run"))))
    .description("run terraform, tofu, terragrunt or pulumi with logging set up, and scan it live")
    .usage("[options] -- <command...>")
    .argument("<command...>", "such as: terraform apply")
    .option("--verify", "after a successful apply, run one plan with the same inputs, and scan both")
    .passThroughOptions()
    .action(run);
}
