import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { CONFIG_FILE } from "../scan/config.js";
import type { InputFlags } from "./inputs.js";
import { guardOutputs, type ProtectedFile } from "./output-guard.js";

/** The files that a scan reads, and the logs that a run may be writing at the same time. */
function inputFiles(files: readonly string[], flags: InputFlags): ProtectedFile[] {
  const { protoDir, config = CONFIG_FILE } = flags;
  const dumps = protoDir && existsSync(join(protoDir, "/")) ? readdirSync(protoDir) : [];
  const inputs = [0, ...files, config, ...dumps.map((name) => join(protoDir ?? "", name))];
  return [
    ...inputs.map((file): ProtectedFile => [file, "an input"]),
    ...["TF_LOG_PATH", "PULUMI_DEBUG_GRPC"].map(
      (name): ProtectedFile => [process.env[name] || undefined, `the log file set in ${name}`],
    ),
  ];
}

/** The state file, and each file that a command's arguments may name, as in `apply tfplan` or `-var-file=a.tfvars`. */
function commandFiles(command: readonly string[]): ProtectedFile[] {
  const values = command.map((word) => word.replace(/^--?[\w-]+=/, ""));
  const folders = [".", ...values.filter((value) => existsSync(join(value, "/")))];
  // An argument that is not an existing file counts as a path only if it is the value of one of these output flags.
  const isWritten = (index: number): boolean =>
    /^--?(?:out|state|state-out|backup|generate-config-out)(?:=|$)/.test(
      command[values[index] === command[index] ? index - 1 : index] ?? "",
    );
  return folders.flatMap((folder): ProtectedFile[] => [
    [resolve(folder, "terraform.tfstate"), "the state file"],
    ...values
      .map((value) => resolve(folder, value))
      .filter((path, index) => existsSync(path) || isWritten(index))
      .map((path): ProtectedFile => [path, "a file that the command uses"]),
  ]);
}

/** Throws if `--output` or `--save` would overwrite a file that tflog-scan or the scanned run needs. */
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
