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

/** A terminal obeys control characters, and a CI runner obeys the commands that it finds in a job's output. */
function harmlessFor(output: Output, flags: RedactFlags, text: string): string {
  if (output.isTerminal) return withoutColour(text).split(/\r?\n/).map(printable).join("\n");
  return flags.output && flags.output !== "-" ? text : inertLog(text);
}

async function run(files: string[], flags: RedactFlags): Promise<void> {
  const { redactedLog } = await import("../../scan/redacted-log.js");
  const options = await scanOptionsOf(flags);
  const sources = await sourcesOf(files);
  const progress = new Progress(sources);
  // The bar shows both passes as one, unless the second writes to the same screen.
  let share = flags.output || !process.stdout.isTTY ? 0.5 : 1;
  const onBytes = (count: number): void => void (share && progress.advance(count * share));
  const readFile = await threadFor(sources, options);
  let output: Output | undefined;
  try {
    for await (const block of redactedLog(sources, { ...options, onBytes, onNotice: notice, readFile })) {
      // The file is opened only now, so that a log which is refused leaves an existing file as it was.
      output ??= await Output.open(flags.output);
      if (output.isTerminal && share) {
        share = 0;
        progress.clear();
      }
      await output.write([harmlessFor(output, flags, block)]);
    }
    await output?.close();
  } finally {
    if (share) progress.clear();
  }
}

export function addRedactCommand(program: Command): void {
  withInputFlags(program.command("redact"))
    .description("write the log without its secrets, line for line")
    .argument("[file...]", "logs; none or - reads standard input")
    .option("-o, --output <file>", "write the result to a file")
    .action(run);
}
