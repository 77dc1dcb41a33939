import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { codeOf, InputError, messageOf } from "../../model/errors.js";

/** Bytes to read, under the name that evidence gives them. */
export interface Source {
  name: string;
  open(): Readable;
  /** In bytes. Only a source with a size can be opened twice. */
  size?: number;
}

/** The name that evidence gives standard input. */
export const STDIN = "<stdin>";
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

/** An open file's content, from its start. */
export function* chunksOf(fd: number): Generator<Buffer> {
  for (let position = 0; ; ) {
    const buffer = Buffer.allocUnsafe(CHUNK);
    const length = readSync(fd, buffer, 0, CHUNK, position);
    if (!length) return;
    position += length;
    yield buffer.subarray(0, length);
  }
}

/** The same file, read without waiting on the event loop. That is quicker, where the thread has nothing else to do. */
export function blocking({ name, size }: Source): Source {
  function* chunks(): Generator<Buffer> {
    const fd = openSync(name, "r");
    try {
      yield* chunksOf(fd);
    } finally {
      closeSync(fd);
    }
  }
  return { name, size, open: () => Readable.from(chunks(), { objectMode: false }) };
}

export function streamSource(stream: Readable, name = STDIN): Source {
  return { name, open: () => stream };
}
