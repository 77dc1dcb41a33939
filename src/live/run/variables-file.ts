import { randomUUID } from "node:crypto";
import { closeSync, existsSync, openSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type JsonObject, stringify } from "../../model/value.js";
import { Unverifiable } from "./plan-command.js";

const MEMORY = "/dev/shm";

export interface VariablesFile {
  path: string;
  remove(): void;
}

/** Makes `path` a link to a file in memory that has no name, and so ends with this process, however that ends. */
function inMemory(path: string, text: string): VariablesFile | undefined {
  let fd: number | undefined;
  try {
    const name = join(MEMORY, `tflog-scan-${randomUUID()}`);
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
 * A file for `-var-file`, in a private folder. Nothing else will do: other users can read a command line, Terraform logs
 * TF_CLI_ARGS, and `terraform.tfvars` outranks a TF_VAR variable.
 */
export function variablesFile(variables: JsonObject, folder: string, mayTouchDisk: boolean): VariablesFile {
  const [path, text] = [join(folder, "saved.tfvars.json"), stringify(variables)];
  const file = inMemory(path, text);
  if (file) return file;
  if (!mayTouchDisk)
    throw new Unverifiable("its plan may be encrypted, and on this system the variables would be on disk in clear.");
  writeFileSync(path, text, { mode: 0o600 });
  return { path, remove: () => rmSync(path, { force: true }) };
}
