import { statSync, truncateSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { describeFileError } from "../ingest/input/source.js";
import { codeOf } from "../model/errors.js";

const CHUNK = 256 * 1024;
/** So many bytes are read twice, to notice a file that was emptied and has grown as long again. */
const OVERLAP = 64;
export const POLL_MS = 25;

/** Comes among a file's chunks where it was emptied or replaced. It is empty, so it can also be ignored. */
export const STARTED_OVER = Buffer.alloc(0);

/** A file that another program appends to. It need not exist yet, and may be emptied or replaced. */
export class GrowingFile {
  private handle: FileHandle | undefined;
  private readonly buffer = Buffer.allocUnsafe(CHUNK);
  /** The bytes before `offset`. */
  private tail = Buffer.alloc(0);

  constructor(
    readonly path: string,
    /** How far it has been read. */
    public offset = 0,
  ) {}

  /** What has been written since the last call. */
  async *fresh(): AsyncGenerator<Buffer> {
    try {
      for (;;) {
        this.handle ??= await open(this.path, "r");
        const known = this.tail.length;
        const { bytesRead } = await this.handle.read(this.buffer, 0, CHUNK, this.offset - known);
        const isSame = bytesRead >= known && this.tail.equals(this.buffer.subarray(0, known));
        if (isSame && bytesRead > known) {
          this.offset += bytesRead - known;
          this.tail = Buffer.from(this.buffer.subarray(Math.max(0, bytesRead - OVERLAP), bytesRead));
          yield Buffer.from(this.buffer.subarray(known, bytesRead));
          continue;
        }
        if (isSame && !(await this.isReplaced(this.handle))) return;
        await this.close();
        if (this.rewind()) yield STARTED_OVER;
      }
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw describeFileError(this.path, error);
    }
  }

  /** Gives the file's room back to the disk, unless it holds more than has been read. A write at that instant is lost. */
  empty(): void {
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

/** A file's bytes as they are written. After `stop`, what it then holds is still read, unless that is given up too. */
export async function* follow(
  file: GrowingFile,
  stop: AbortSignal,
  { giveUp, caughtUp }: { giveUp?: AbortSignal; caughtUp?(isLast: boolean): void } = {},
): AsyncGenerator<Buffer> {
  try {
    for (let isLast = false; !isLast; await sleep(POLL_MS)) {
      isLast = stop.aborted;
      for await (const chunk of file.fresh()) {
        if (giveUp?.aborted) return;
        yield chunk;
      }
      caughtUp?.(isLast);
    }
  } finally {
    await file.close();
  }
}
