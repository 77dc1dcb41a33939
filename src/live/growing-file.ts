import { statSync, truncateSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { describeFileError } from "../ingest/input/source.js";
import { codeOf } from "../model/errors.js";

const FOLLOW_CHUNK_BYTES = 256 * 1024;
/** This many bytes are read twice, to detect a file that was truncated and has grown back to its old length. */
const REREAD_BYTES = 64;
export const FILE_POLL_MS = 25;

/**
 * A marker chunk, yielded where the file was truncated or replaced. It is empty, so a consumer can safely ignore it.
 */
export const FILE_RESTARTED = Buffer.alloc(0);

/** A file that another program appends to. It need not exist yet, and may be truncated or replaced. */
export class GrowingFile {
  private handle: FileHandle | undefined;
  private readonly buffer = Buffer.allocUnsafe(FOLLOW_CHUNK_BYTES);
  /** The last bytes before `offset`. */
  private tail = Buffer.alloc(0);

  constructor(
    readonly path: string,
    /** The position up to which the file has been read. */
    public offset = 0,
  ) {}

  /** Yields the bytes written since the last call. */
  async *readNew(): AsyncGenerator<Buffer> {
    try {
      for (;;) {
        this.handle ??= await open(this.path, "r");
        const known = this.tail.length;
        const { bytesRead } = await this.handle.read(this.buffer, 0, FOLLOW_CHUNK_BYTES, this.offset - known);
        const isSame = bytesRead >= known && this.tail.equals(this.buffer.subarray(0, known));
        if (isSame && bytesRead > known) {
          this.offset += bytesRead - known;
          this.tail = Buffer.from(this.buffer.subarray(Math.max(0, bytesRead - REREAD_BYTES), bytesRead));
          yield Buffer.from(this.buffer.subarray(known, bytesRead));
          continue;
        }
        if (isSame && !(await this.isReplaced(this.handle))) return;
        await this.close();
        if (this.rewind()) yield FILE_RESTARTED;
      }
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw describeFileError(this.path, error);
    }
  }

  /** Truncates the file to free disk space, unless it has unread data. A write at the same instant is lost. */
  truncateIfRead(): void {
    if (statSync(this.path, { throwIfNoEntry: false })?.size === this.offset && this.rewind()) truncateSync(this.path);
  }

  async close(): Promise<void> {
    await this.handle?.close();
    this.handle = undefined;
  }

  /** Returns whether anything had been read. */
  private rewind(): boolean {
    const wasRead = this.offset > 0;
    this.offset = 0;
    this.tail = Buffer.alloc(0);
    return wasRead;
  }

  private async isReplaced(handle: FileHandle): Promise<boolean> {
    const [held, named] = await Promise.all([handle.stat(), stat(this.path)]);
    return held.ino !== named.ino || named.size < this.offset;
  }
}

/** Yields a file's bytes as they are written. After `stop`, the remaining bytes are read, unless `giveUp` fires too. */
export async function* follow(
  file: GrowingFile,
  stop: AbortSignal,
  { giveUp, caughtUp }: { giveUp?: AbortSignal; caughtUp?(isLast: boolean): void } = {},
): AsyncGenerator<Buffer> {
  try {
    for (let isLast = false; !isLast; await sleep(FILE_POLL_MS)) {
      isLast = stop.aborted;
      for await (const chunk of file.readNew()) {
        if (giveUp?.aborted) return;
        yield chunk;
      }
      caughtUp?.(isLast);
    }
  } finally {
    await file.close();
  }
}
