import { accessSync, constants, fstatSync, readlinkSync, type Stats, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { InputError } from "../model/errors.js";

/** A file that must survive, by path or descriptor, and what it is to the user. */
export type Kept = [file: string | number | undefined, role: string];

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

/** The same for every name of an ordinary file, even of one that is yet to be made. */
function identityOf(file: string | number): string | undefined {
  const stats = statsOf(file);
  if (stats) return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  if (typeof file === "number") return undefined;
  const path = linkTarget(file);
  const folder = statsOf(dirname(path));
  return folder && `${folder.dev}:${folder.ino}/${basename(path)}`;
}

function guardOutput(flag: string, output: string, kept: readonly Kept[]): void {
  const target = statsOf(output);
  if (target?.isDirectory()) throw new InputError(`${output} is a folder. Give ${flag} a file's name.`);
  const identity = identityOf(output);
  const role = identity && kept.find(([file]) => file !== undefined && identityOf(file) === identity)?.[1];
  if (role) throw new InputError(`${output} is also ${role}, and would be overwritten. Give ${flag} another file.`);
  try {
    accessSync(target ? output : dirname(output), constants.W_OK);
  } catch {
    throw new InputError(`${output} cannot be written. Check that its folder exists and may be written to.`);
  }
}

/** Refuses, before any work is done, an output that cannot be written, or is a kept file or another output. */
export function guardOutputs(outputs: Record<string, string | undefined>, kept: readonly Kept[]): void {
  const taken = [...kept];
  for (const [flag, output] of Object.entries(outputs)) {
    if (!output) continue;
    guardOutput(flag, output, taken);
    taken.push([output, `the file of ${flag}`]);
  }
}
