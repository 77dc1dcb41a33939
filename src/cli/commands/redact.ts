import type { Command } from "commander";
import { withoutColour } from "../../ingest/wrappers/terminal.js";
import { printable } from "../../report/printable.js";
import { type InputFlags, scanOptionsOf, sourcesOf, withInputFlags } from "../inputs.js";
import { notice, Output } from "../output.js";
import { Progress } from "../progress.js";
import { threadFor } from "../thread/choice.js";

interface RedactFlags extends InputFlags {
  output?: string;
}

function forTerminal(text: string): string {
  return withoutColour(text).split(/\r?\n/).map(printable).join("\n");
}

async function run(files: string[], flags: RedactFlags): Promise<void> {
  const [{ redactedLog }, { spooled }] = await Promise.all([
    import("../../scan/redacted-log.js"),
    import("../../ingest/input/spool.js"),
  ]);
  const options = await scanOptionsOf(flags);
  const given = await sourcesOf(files);
  const spools = await Promise.all(given.map((source) => (source.size === undefined ? spooled(source) : undefined)));
  const sources = given.map((source, index) => spools[index] ?? source);
  const progress = new Progress(sources);
  // The bar shows both passes as one, unless the second writes to the same screen.
  let share = flags.output || !process.stdout.isTTY ? 0.5 : 1;
  try {
    const onBytes = (count: number): void => void (share && progress.advance(count * share));
    const readFile = await threadFor(given, options);
    const blocks = await redactedLog(sources, {
      ...options,
      onBytes,
      onNotice: notice,
      readFile,
    });
    const output = await Output.open(flags.output);
    if (output.isTerminal) {
      share = 0;
      progress.clear();
    }
    for await (const block of blocks) await output.write([output.isTerminal ? forTerminal(block) : block]);
    await output.close();
  } finally {
    if (share) progress.clear();
    await Promise.all(spools.map((spool) => spool?.close()));
  }
}

export function addRedactCommand(program: Command): void {
  withInputFlags(program.command("redact"))
    .description("write the log without its secrets, line for line")
    .argument("[file...]", "logs; none or - reads standard input")
    .option("-o, --output <file>", "write the result to a file")
    .action(run);
}
