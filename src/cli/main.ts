#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError, messageOf } from "../model/errors.js";
import { packageVersion } from "../scan/package.js";
import { COMMANDS } from "./commands/index.js";
import { addScanCommand } from "./commands/scan.js";
import { notice } from "./output.js";

const EXAMPLES = `
Examples:
  TF_LOG=DEBUG terraform apply 2>&1 | tee apply.log     capture a log
  tflog-scan apply.log                                  say what went wrong
  tflog-scan debug.log --plan plan.json                 also find silent faults
  tflog-scan http apply.log --status 4xx,5xx            list failed requests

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

for (const add of [addScanCommand, ...COMMANDS]) add(program);

// A closed pipe must not stop us: whoever writes to our input may be in the middle of an apply.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof InputError) notice(error.message);
  else if (!(error instanceof CommanderError))
    notice(`internal error: ${messageOf(error)}. Please report it; TFLOG_SCAN_DEBUG=1 shows where.`);
  if (process.env.TFLOG_SCAN_DEBUG) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
