import { readSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { openSpool } from "../../ingest/input/spool.js";

/** This many bytes are buffered for each write, so a small log never reaches the disk. */
const SPILL_BATCH_BYTES = 256 * 1024;

/** Stores plain data in a private temporary file to save memory, and reads it back by slot number. */
export class SpillStore<T> {
  private fd: number | undefined;
  /** Where each item in the file starts, and where the last one ends. */
  private readonly offsets = [0];
  private waiting: Buffer[] = [];
  private waitingSize = 0;
  /** A write failed, so further items stay in memory. */
  private isFull = false;

  put(item: T): number {
    const bytes = serialize(item);
    const slot = this.offsets.length - 2 + this.waiting.push(bytes);
    this.waitingSize += bytes.length;
    if (this.waitingSize >= SPILL_BATCH_BYTES && !this.isFull) this.write();
    return slot;
  }

  get(slot: number): T {
    const [start, end] = [this.offsets[slot] ?? 0, this.offsets[slot + 1]];
    if (this.fd === undefined || end === undefined)
      return deserialize(this.waiting[slot + 1 - this.offsets.length] as Buffer);
    const bytes = Buffer.allocUnsafe(end - start);
    readSync(this.fd, bytes, 0, bytes.length, start);
    return deserialize(bytes);
  }

  private write(): void {
    try {
      this.fd ??= openSpool();
      writeFileSync(this.fd, Buffer.concat(this.waiting));
    } catch {
      this.isFull = true;
      return;
    }
    for (const { length } of this.waiting) this.offsets.push((this.offsets.at(-1) ?? 0) + length);
    this.waiting = [];
    this.waitingSize = 0;
  }
}
