import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { codeOf, InputError, messageOf } from "../../model/errors.js";

/** An input to read. `name` identifies the input in a finding's evidence. */
export interface Source {
  name: string;
  open(): Readable;
  /** In bytes. Only a source with a size can be opened twice. */
  size?: number;
}

/** The name of standard input in a finding's evidence. */
export const STDIN = "<stdin>";
/** Large chunks reduce stream overhead, but from 128 KB V8 gives each string its own memory pages, which is slower. */
const READ_CHUNK_BYTES = 120 * 1024;

export function describeFileError(path: string, error: unknown): InputError {
  if (codeOf(error) === "ENOENT") return new InputError(`${path} does not exist. Check the path.`);
  if (codeOf(error) === "EACCES")
    return new InputError(`${path} cannot be read: permission denied. Check the file's permissions.`);
  return new InputError(`${path} cannot be read (${messageOf(error)}). Check the path.`);
}

export async function fileSource(path: string): Promise<Source> {
  const stats = await stat(path).catch((error: unknown) => {
    throw describeFileError(path, error);
  });
  if (stats.isDirectory()) throw new InputError(`${path} is a folder. Pass the path of a file instead.`);
  if (!stats.isFile()) return { name: path, open: () => createReadStream(path, { highWaterMark: READ_CHUNK_BYTES }) };
  async function* chunks(): AsyncGenerator<Buffer> {
    const fd = openSync(path, "r");
    try {
      yield* chunksOf(fd, stats.size);
    } finally {
      closeSync(fd);
    }
  }
  return { name: path, size: stats.size, open: () => Readable.from(chunks(), { objectMode: false }) };
}

/**
 * Yields the first `size` bytes of an open file, so that a file that is still growing reads the same each time. Reads
 * are synchronous, because reading a chunk is faster than handing the read to another thread.
 */
export async function* chunksOf(fd: number, size: number): AsyncGenerator<Buffer> {
  for (let position = 0; position < size; await nextTurn()) {
    const buffer = Buffer.allocUnsafe(Math.min(READ_CHUNK_BYTES, size - position));
    const length = readSync(fd, buffer, 0, buffer.length, position);
    if (!length) return;
    position += length;
    yield buffer.subarray(0, length);
  }
}

export function streamSource(stream: Readable, name = STDIN): Source {
  return { name, open: () => stream };
}
