import type { Command } from "commander";
import { RULES } from "../../detectors/index.js";
import { InputError } from "../../model/errors.js";
import { readPackageFile } from "../../scan/package.js";
import { Output } from "../output.js";

async function runExplain(name: string | undefined): Promise<void> {
  const output = await Output.open(undefined);
  if (name === undefined) {
    const { bold } = output.style();
    await output.write([
      ...RULES.map((rule) => `${bold(rule.name)}\n  ${rule.summary}\n`),
      "\nRun `tflog-scan explain RULE` for details.\n",
    ]);
  } else if (RULES.some((rule) => rule.name === name)) await output.write([readPackageFile(`docs/rules/${name}.md`)]);
  else throw new InputError(`unknown rule "${name}". The rules are ${RULES.map((rule) => rule.name).join(", ")}.`);
}

export function addExplainCommand(program: Command): void {
  program
    .command("explain")
    .description("explain a rule and how to fix what it finds")
    .argument("[rule]", "rule name (omit it to list all rules)")
    .action(runExplain);
}
