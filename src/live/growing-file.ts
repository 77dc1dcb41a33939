import { type FileHandle, open, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { describeFileError } from "../ingest/input/source.js";
import { codeOf } from "../model/errors.js";

const CHUNK = 256 * 1024;
export const POLL_MS = 25;

/** A file that another program appends to. It need not exist yet, and may be emptied or replaced. */
export class GrowingFile {
  private handle: FileHandle | undefined;
  private readonly buffer = Buffer.allocUnsafe(CHUNK);

  constructor(
    private readonly path: string,
    private offset = 0,
  ) {}

  /** What has been written since the last call. */
  async *fresh(): AsyncGenerator<Buffer> {
    try {
      do {
        this.handle ??= await open(this.path, "r");
        for (;;) {
          const { bytesRead } = await this.handle.read(this.buffer, 0, CHUNK, this.offset);
          if (!bytesRead) break;
          this.offset += bytesRead;
          yield Buffer.from(this.buffer.subarray(0, bytesRead));
        }
      } while (await this.startedOver(this.handle));
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw describeFileError(this.path, error);
    }
  }

  async close(): Promise<void> {
    await this.handle?.close();
    this.handle = undefined;
  }

  private async startedOver(handle: FileHandle): Promise<boolean> {
    const [held, named] = await Promise.all([handle.stat(), stat(this.path)]);
    if (held.ino === named.ino && named.size >= this.offset) return false;
    await this.close();
    this.offset = 0;
    return true;
  }
}

/** A file's bytes as they are written. After `stop`, what it then holds is still read, unless that is given up too. */
export async function* follow(path: string, stop: AbortSignal, giveUp?: AbortSignal): AsyncGenerator<Buffer> {
  const file = new GrowingFile(path);
  try {
    for (let isLast = false; !isLast; await sleep(POLL_MS)) {
      isLast = stop.aborted;
      for await (const chunk of file.fresh()) {
        if (giveUp?.aborted) return;
        yield chunk;
      }
    }
  } finally {
    await file.close();
  }
}
