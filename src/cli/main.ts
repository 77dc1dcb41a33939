import { Command, CommanderError } from "commander";
import { packageVersion } from "../scan/package.js";
import { COMMANDS } from "./commands/index.js";
import { describeFailure } from "./failure.js";
import { guardOutputsOf } from "./kept-files.js";
import { notice } from "./output.js";
import { PipeGuard } from "./pipe-guard.js";

const EXAMPLES = `
Examples:
  tflog-scan run -- terraform apply               apply, and check it as it goes
  TF_LOG=DEBUG terraform apply 2>&1 | tflog-scan  the same through a pipe
  tflog-scan run --verify -- terraform apply      also plan again, to see if it stuck
  tflog-scan run -- terraform plan                say why a change keeps coming back
  tflog-scan apply.log                            say what went wrong
  tflog-scan -i apply.log                         explore it
  tflog-scan debug.log --plan plan.json           also find silent faults
  tflog-scan diff old.log new.log                 say what changed between two runs
  tflog-scan http apply.log --status 4xx,5xx      list failed requests

Exit codes: 0 no findings, 1 findings, 2 wrong usage or unusable input.`;

const program = new Command("tflog-scan")
  .description(
    "Follows each value in a Terraform, OpenTofu or Pulumi debug log from planned to sent to returned to stored, and says where it went wrong.",
  )
  .version(packageVersion())
  .enablePositionalOptions()
  .exitOverride()
  .configureOutput({
    outputError: (text) =>
      notice(
        `${text
          .replace(/^error: /, "")
          .trim()
          .replaceAll("\n", " ")} (see --help)`,
      ),
  })
  .addHelpText("after", EXAMPLES);

for (const add of COMMANDS) add(program);

// A closed pipe must not stop us: whoever writes to our input may be in the middle of an apply.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const pipe = new PipeGuard(process.argv.slice(2));
program
  .hook("preAction", (_program, command) => pipe.before(command))
  .hook("preAction", (_program, command) => guardOutputsOf(command));

/** Returns whether the command failed. */
async function runCommand(): Promise<boolean> {
  try {
    await program.parseAsync();
    return false;
  } catch (error) {
    const isUsage = error instanceof CommanderError;
    if (!isUsage) notice(describeFailure(error));
    if (process.env.TFLOG_SCAN_DEBUG) console.error(error);
    const failed = !isUsage || error.exitCode !== 0;
    process.exitCode = failed ? 2 : 0;
    return failed;
  }
}

void runCommand().then((failed) => pipe.after(failed));
