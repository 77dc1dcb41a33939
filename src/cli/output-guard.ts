import { accessSync, constants, fstatSync, readlinkSync, type Stats, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { InputError } from "../model/errors.js";

/** A file that must not be overwritten, as a path or descriptor, and how to describe it in an error message. */
export type ProtectedFile = [file: string | number | undefined, role: string];

function statsOf(file: string | number): Stats | undefined {
  try {
    return typeof file === "number" ? fstatSync(file) : statSync(file);
  } catch {
    return undefined;
  }
}

function linkTarget(path: string): string {
  try {
    return resolve(dirname(path), readlinkSync(path));
  } catch {
    return path;
  }
}

/** Returns a key that is the same for every path or link to a regular file, even if the file does not exist yet. */
function fileIdentity(file: string | number): string | undefined {
  const stats = statsOf(file);
  if (stats) return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  if (typeof file === "number") return undefined;
  const path = linkTarget(file);
  const folder = statsOf(dirname(path));
  return folder && `${folder.dev}:${folder.ino}/${basename(path)}`;
}

function guardOutput(flag: string, output: string, protectedFiles: readonly ProtectedFile[]): void {
  const target = statsOf(output);
  if (target?.isDirectory()) throw new InputError(`${output} is a folder. Pass a file name to ${flag}.`);
  const identity = fileIdentity(output);
  const role = identity && protectedFiles.find(([file]) => file !== undefined && fileIdentity(file) === identity)?.[1];
  if (role)
    throw new InputError(`${output} is also ${role}, and would be overwritten. Choose another file for ${flag}.`);
  try {
    accessSync(target ? output : dirname(output), constants.W_OK);
  } catch {
    throw new InputError(`${output} cannot be written. Check that its folder exists and is writable.`);
  }
}

/** Throws, before any work is done, if an output is not writable, is a protected file or is also another output. */
export function guardOutputs(
  outputs: Record<string, string | undefined>,
  protectedFiles: readonly ProtectedFile[],
): void {
  const taken = [...protectedFiles];
  for (const [flag, output] of Object.entries(outputs)) {
    if (!output) continue;
    guardOutput(flag, output, taken);
    taken.push([output, `the ${flag} file`]);
  }
}
