import { openSync, readSync, writeFileSync } from "node:fs";
import { openSpool } from "../../ingest/input/spool.js";
import { messageOf } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { countUpTo } from "../sorted.js";

/** The index has about one entry per this many bytes. */
const INDEX_BLOCK_BYTES = 32 * 1024;
const CACHED_BLOCKS = 64;

export interface LogTextBlock {
  firstLine: number;
  text: string;
}

/**
 * Reads a log's lines by number. Only a sparse index is in memory. The text is reread from the file or from a spool
 * file.
 */
export class LogText {
  /** In bytes of UTF-8. */
  size = 0;
  /** The error that stopped writes to the spool file. */
  failure: string | undefined;
  readonly isSpool: boolean;
  private readonly fd: number;
  private readonly offsets = [0];
  private readonly firstLines = [1];
  private wholeLines = 0;
  private wholeSize = 0;
  private readonly cache = new Map<number, string[]>();

  /** With `path`, text is read from that file. Without it, appended text is written to a temporary spool file. */
  constructor(
    readonly name: string,
    path?: string,
  ) {
    this.isSpool = path === undefined;
    this.fd = path === undefined ? openSpool() : openSync(path, "r");
  }

  get count(): number {
    return this.wholeLines;
  }

  append(chunk: Buffer): void {
    try {
      if (this.isSpool && !this.failure) writeFileSync(this.fd, chunk);
    } catch (error) {
      this.failure = messageOf(error);
    }
    if (this.failure) return;
    let blockEnd = (this.offsets.at(-1) ?? 0) + INDEX_BLOCK_BYTES;
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) {
      this.wholeLines++;
      this.wholeSize = this.size + at + 1;
      if (this.wholeSize < blockEnd) continue;
      this.offsets.push(this.wholeSize);
      this.firstLines.push(this.wholeLines + 1);
      blockEnd = this.wholeSize + INDEX_BLOCK_BYTES;
    }
    this.size += chunk.length;
  }

  /** Counts a last line that has no line end. */
  end(): void {
    if (this.size > this.wholeSize) this.wholeLines++;
    this.wholeSize = this.size;
  }

  line(number: number): string {
    const index = this.indexOf(number);
    const offset = number - (this.firstLines[index] ?? 1);
    let lines = this.cache.get(index);
    // The last block may have grown since it was read.
    if (!lines || offset >= lines.length) {
      if (this.cache.size >= CACHED_BLOCKS) this.cache.clear();
      lines = this.blockOf(number).text.split("\n");
      this.cache.set(index, lines);
    }
    return lines[offset] ?? "";
  }

  /** The block that contains a line, with its lines joined by `\n`. */
  blockOf(number: number): LogTextBlock {
    const index = this.indexOf(number);
    const start = this.offsets[index] ?? 0;
    const bytes = Buffer.allocUnsafe(Math.min((this.offsets[index + 1] ?? this.wholeSize) - start, LIMITS.line));
    const length = readSync(this.fd, bytes, 0, bytes.length, start);
    const text = bytes.toString("utf8", 0, bytes[length - 1] === 10 ? length - 1 : length);
    return { firstLine: this.firstLines[index] ?? 1, text: start ? text : text.replace(/^\ufeff/, "") };
  }

  /** The first and last line numbers of the block that contains a line. */
  boundsOf(number: number): [first: number, last: number] {
    const index = this.indexOf(number);
    return [this.firstLines[index] ?? 1, (this.firstLines[index + 1] ?? this.count + 1) - 1];
  }

  private indexOf(number: number): number {
    return Math.max(0, countUpTo(this.firstLines, (first) => first <= number) - 1);
  }
}
