import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { codeOf, InputError, messageOf } from "../../model/errors.js";

/** Bytes to read, under the name that evidence gives them. */
export interface Source {
  name: string;
  open(): Readable;
  /** In bytes. Only a source with a size can be opened twice. */
  size?: number;
}

const CHUNK = 64 * 1024;

export function describeFileError(path: string, error: unknown): InputError {
  if (codeOf(error) === "ENOENT") return new InputError(`${path} does not exist. Check the path.`);
  if (codeOf(error) === "EACCES") return new InputError(`${path} may not be read by this user. Check its permissions.`);
  return new InputError(`${path} cannot be read (${messageOf(error)}). Check the path.`);
}

export async function fileSource(path: string): Promise<Source> {
  const stats = await stat(path).catch((error: unknown) => {
    throw describeFileError(path, error);
  });
  if (stats.isDirectory()) throw new InputError(`${path} is a folder. Name the file in it.`);
  const open = (): Readable => createReadStream(path, { highWaterMark: CHUNK });
  return { name: path, open, size: stats.isFile() ? stats.size : undefined };
}

export function streamSource(stream: Readable, name = "<stdin>"): Source {
  return { name, open: () => stream };
}
