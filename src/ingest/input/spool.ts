import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, fstatSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { InputError, messageOf } from "../../model/errors.js";
import { chunksOf, type Source } from "./source.js";

/**
 * Opens a private temporary file. The file will hold secrets, so it is unlinked at once and disappears however the
 * process ends.
 */
export function openSpool(): number {
  const path = join(tmpdir(), `tflog-scan-${randomUUID()}`);
  try {
    const fd = openSync(path, "wx+", 0o600);
    rmSync(path);
    return fd;
  } catch (error) {
    throw new InputError(`cannot create a temporary file (${messageOf(error)}). Set TMPDIR to a writable folder.`);
  }
}

/** Copies a pipe to a temporary file, and returns a source that can be read repeatedly until `close` is called. */
export async function spooled(source: Source): Promise<Source & { close(): Promise<void> }> {
  const fd = openSpool();
  try {
    for await (const chunk of source.open()) appendFileSync(fd, chunk);
  } catch (error) {
    throw new InputError(
      `${source.name} must be read twice, but cannot be copied to ${tmpdir()} (${messageOf(error)}). Set TMPDIR to a writable folder, or pass a file instead.`,
    );
  }
  const { size } = fstatSync(fd);
  const open = (): Readable => Readable.from(chunksOf(fd, size), { objectMode: false });
  return { name: source.name, size, open, close: async () => closeSync(fd) };
}
