import type { Command } from "commander";
import { withoutColour } from "../../ingest/wrappers/terminal.js";
import { inertLog } from "../../report/ci/commands.js";
import { printable } from "../../report/printable.js";
import { type InputFlags, scanOptionsOf, sourcesOf, withInputFlags } from "../inputs.js";
import { notice, Output } from "../output.js";
import { Progress } from "../progress.js";
import { threadFor } from "../thread/choice.js";

interface RedactFlags extends InputFlags {
  output?: string;
}

/** Neutralises control characters for a terminal, and CI commands such as `::add-mask::` for other standard output. */
function sanitizeFor(output: Output, flags: RedactFlags, text: string): string {
  if (output.isTerminal) return withoutColour(text).split(/\r?\n/).map(printable).join("\n");
  return flags.output && flags.output !== "-" ? text : inertLog(text);
}

async function runRedact(files: string[], flags: RedactFlags): Promise<void> {
  const { redactedLog } = await import("../../scan/redacted-log.js");
  const options = await scanOptionsOf(flags);
  const sources = await sourcesOf(files);
  const progress = new Progress(sources);
  // The log is read twice. The progress bar covers both passes, unless the second pass writes to the same terminal.
  let share = flags.output || !process.stdout.isTTY ? 0.5 : 1;
  const onBytes = (count: number): void => void (share && progress.advance(count * share));
  const readFile = await threadFor(sources, options);
  let output: Output | undefined;
  try {
    for await (const block of redactedLog(sources, { ...options, onBytes, onNotice: notice, readFile })) {
      // Open the output file at the first block, so that a rejected log leaves an existing file unchanged.
      output ??= await Output.open(flags.output);
      if (output.isTerminal && share) {
        share = 0;
        progress.clear();
      }
      await output.write([sanitizeFor(output, flags, block)]);
    }
    await output?.close();
  } finally {
    if (share) progress.clear();
  }
}

export function addRedactCommand(program: Command): void {
  withInputFlags(program.command("redact"))
    .description("print the log with its secrets replaced by placeholders, keeping every line")
    .argument("[file...]", "log files (omit or use - for standard input)")
    .option("-o, --output <file>", "write the result to a file")
    .action(runRedact);
}
