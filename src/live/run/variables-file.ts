import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type JsonObject, stringify } from "../../model/value.js";
import { UnverifiableError } from "./plan-command.js";

const SHARED_MEMORY_FOLDER = "/dev/shm";

export interface VariablesFile {
  path: string;
  remove(): void;
}

/** Makes `path` a link to an unlinked in-memory file, which disappears when this process exits for any reason. */
function inMemory(path: string, text: string): VariablesFile | undefined {
  let fd: number | undefined;
  try {
    const name = join(SHARED_MEMORY_FOLDER, `tflog-scan-${randomUUID()}`);
    const own = openSync(name, "wx", 0o600);
    fd = own;
    rmSync(name);
    const target = `/proc/${readlinkSync("/proc/self")}/fd/${own}`;
    if (!existsSync(target)) throw new Error(`${target} does not exist`);
    writeFileSync(own, text);
    symlinkSync(target, path);
    return {
      path,
      remove: () => {
        rmSync(path, { force: true });
        closeSync(own);
      },
    };
  } catch {
    if (fd !== undefined) closeSync(fd);
    return undefined;
  }
}

/**
 * Creates a file for `-var-file` in a private folder. The alternatives do not work: other users can read a command
 * line, Terraform logs TF_CLI_ARGS, and `terraform.tfvars` overrides a TF_VAR variable.
 */
export function variablesFile(variables: JsonObject, folder: string, mayWriteToDisk: boolean): VariablesFile {
  const [path, text] = [join(folder, "saved.tfvars.json"), stringify(variables)];
  const file = inMemory(path, text);
  if (file) return file;
  if (!mayWriteToDisk)
    throw new UnverifiableError(
      "the saved plan may be encrypted, and on this system its variables would have to be written to disk in plain text.",
    );
  writeFileSync(path, text, { mode: 0o600 });
  return { path, remove: () => rmSync(path, { force: true }) };
}
