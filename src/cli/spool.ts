import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { Source } from "../ingest/input/source.js";
import { InputError, messageOf } from "../model/errors.js";

const CHUNK = 256 * 1024;

async function* chunksOf(file: FileHandle): AsyncGenerator<Buffer> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK), 0, CHUNK, position);
    if (!bytesRead) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/** A pipe's content as a source that can be read twice, until `close`. */
export async function spooled(source: Source): Promise<Source & { close(): Promise<void> }> {
  const path = join(tmpdir(), `tflog-scan-${randomUUID()}`);
  try {
    const file = await open(path, "wx+", 0o600);
    // It holds secrets, so it loses its name at once and is gone however the process ends.
    await unlink(path);
    for await (const chunk of source.open()) await file.appendFile(chunk);
    const { size } = await file.stat();
    const reopen = (): Readable => Readable.from(chunksOf(file), { objectMode: false });
    return { name: source.name, size, open: reopen, close: () => file.close() };
  } catch (error) {
    throw new InputError(
      `${source.name} cannot be kept in ${tmpdir()} for a second pass (${messageOf(error)}). Set TMPDIR, or name a file.`,
    );
  }
}
