import { accessSync, constants, fstatSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../model/errors.js";

function statsOf(file: string | number): Stats | undefined {
  try {
    return typeof file === "number" ? fstatSync(file) : statSync(file);
  } catch {
    return undefined;
  }
}

/** Refuses, before any work is done, an `--output` that is one of the inputs under any name, or cannot be written. */
export function guardOutput(output: string, inputs: readonly string[]): void {
  const target = statsOf(output);
  if (target?.isDirectory()) throw new InputError(`${output} is a folder. Give --output a file's name.`);
  const isTarget = (input: Stats | undefined): boolean => input?.ino === target?.ino && input?.dev === target?.dev;
  if (target?.isFile() && [0, ...inputs].map(statsOf).some(isTarget))
    throw new InputError(`${output} is also an input, and would be overwritten. Give --output another file.`);
  try {
    accessSync(target ? output : dirname(output), constants.W_OK);
  } catch {
    throw new InputError(`${output} cannot be written. Check that its folder exists and may be written to.`);
  }
}
