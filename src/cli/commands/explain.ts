import type { Command } from "commander";
import { RULES } from "../../detectors/index.js";
import { InputError } from "../../model/errors.js";
import { readPackageFile } from "../../scan/package.js";
import { Output } from "../output.js";

async function run(name: string | undefined): Promise<void> {
  const output = await Output.open(undefined);
  if (name === undefined) {
    const { bold } = output.style();
    await output.write([
      ...RULES.map((rule) => `${bold(rule.name)}\n  ${rule.summary}\n`),
      "\n`tflog-scan explain RULE` says more.\n",
    ]);
  } else if (RULES.some((rule) => rule.name === name)) await output.write([readPackageFile(`docs/rules/${name}.md`)]);
  else throw new InputError(`there is no rule "${name}". The rules are ${RULES.map((rule) => rule.name).join(", ")}.`);
}

export function addExplainCommand(program: Command): void {
  program
    .command("explain")
    .description("say what a rule means and what to do about it")
    .argument("[rule]", "a rule's name; none lists them")
    .action(run);
}
