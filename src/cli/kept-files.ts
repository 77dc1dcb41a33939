import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { CONFIG_FILE } from "../scan/config.js";
import type { InputFlags } from "./inputs.js";
import { guardOutputs, type Kept } from "./output-guard.js";

/** What a scan reads, and the logs that a run may be writing meanwhile. */
function inputFiles(files: readonly string[], flags: InputFlags): Kept[] {
  const { protoDir, config = CONFIG_FILE } = flags;
  const dumps = protoDir && existsSync(join(protoDir, "/")) ? readdirSync(protoDir) : [];
  const inputs = [0, ...files, config, ...dumps.map((name) => join(protoDir ?? "", name))];
  return [
    ...inputs.map((file): Kept => [file, "an input"]),
    ...["TF_LOG_PATH", "PULUMI_DEBUG_GRPC"].map(
      (name): Kept => [process.env[name] || undefined, `the log that ${name} names`],
    ),
  ];
}

/** Each file that a word of a command may name, as in `apply tfplan` or `-var-file=a.tfvars`, and its state. */
function commandFiles(command: readonly string[]): Kept[] {
  const values = command.map((word) => word.replace(/^--?[\w-]+=/, ""));
  const folders = [".", ...values.filter((value) => existsSync(join(value, "/")))];
  // Any other word that names no file yet is no file's name.
  const isWritten = (index: number): boolean =>
    /^--?(?:out|state|state-out|backup|generate-config-out)(?:=|$)/.test(
      command[values[index] === command[index] ? index - 1 : index] ?? "",
    );
  return folders.flatMap((folder): Kept[] => [
    [resolve(folder, "terraform.tfstate"), "the state"],
    ...values
      .map((value) => resolve(folder, value))
      .filter((path, index) => existsSync(path) || isWritten(index))
      .map((path): Kept => [path, "a file of the command"]),
  ]);
}

/** Refuses a command whose `--output` or `--save` would destroy a file that it, or the run behind it, needs. */
export function guardOutputsOf(command: Command): void {
  const flags = command.opts<InputFlags & { output?: string; save?: string }>();
  const output = flags.output === "-" ? undefined : flags.output;
  if (!output && !flags.save) return;
  const runsCommand = command.registeredArguments[0]?.name() === "command";
  const given = Object.entries(flags).filter(([name]) => /plan$/i.test(name));
  const files = [...(runsCommand ? [] : command.args), ...given.map(([, path]) => String(path))];
  guardOutputs({ "--output": output, "--save": flags.save }, [
    ...inputFiles(files, flags),
    ...(runsCommand ? commandFiles(command.args) : []),
  ]);
}
