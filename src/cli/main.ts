import { Command, CommanderError } from "commander";
import { packageVersion } from "../scan/package.js";
import { COMMAND_REGISTRARS } from "./commands/index.js";
import { describeFailure } from "./failure.js";
import { notice } from "./output.js";
import { PipeGuard } from "./pipe-guard.js";
import { guardOutputsOf } from "./protected-files.js";

const EXAMPLES = `
Examples:
  Run an apply, and scan its log as it is written:
    tflog-scan run -- terraform apply
    TF_LOG=DEBUG terraform apply 2>&1 | tflog-scan
  Run an apply, then a plan to check that the changes took effect:
    tflog-scan run --verify -- terraform apply
  Find out why a change comes back in every plan:
    tflog-scan run -- terraform plan
  Find out what went wrong in a saved log, or browse it in the terminal UI:
    tflog-scan apply.log
    tflog-scan -i apply.log
  Add the plan, to also find wrong values that Terraform does not report:
    tflog-scan debug.log --plan plan.json
  Compare two runs:
    tflog-scan diff old.log new.log
  List failed requests:
    tflog-scan http apply.log --status 4xx,5xx

Exit codes: 0 no findings, 1 findings, 2 wrong usage or unusable input.`;

const program = new Command("tflog-scan")
  .description(
    "Finds what went wrong in a Terraform, OpenTofu or Pulumi debug log. For each value, it compares what was planned, sent to the API, returned by the API and stored in the state.",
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

for (const add of COMMAND_REGISTRARS) add(program);

// A closed output pipe must not stop this process: the command that writes to our input may be in the middle of an
// apply.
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
