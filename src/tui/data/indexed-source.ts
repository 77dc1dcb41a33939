import { closeSync, openSync, readSync } from "node:fs";
import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describeFileError, type Source } from "../../ingest/input/source.js";
import { endsLinesWithCr, openText } from "../../ingest/input/text.js";
import { LogText } from "./log-text.js";

/** The first bytes of gzip, and of UTF-16's byte order marks. */
const ENCODED = [0x1f, 0xfe, 0xff];

/** So many bytes are scanned between two looks at the keyboard. */
const SLICE = 64 * 1024;

/** The same bytes, with a turn of the event loop after each slice. */
export async function* inSlices(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE) {
      yield chunk.subarray(at, at + SLICE);
      await nextTurn();
    }
  }
}

function isPlainFile({ name, size }: Source): boolean {
  if (size === undefined) return false;
  try {
    const fd = openSync(name, "r");
    const start = Buffer.alloc(SLICE);
    readSync(fd, start);
    closeSync(fd);
    return !ENCODED.includes(start[0] ?? 0) && !endsLinesWithCr(start.toString());
  } catch (error) {
    throw describeFileError(name, error);
  }
}

export interface Reading {
  /** Ends the input early. */
  signal: AbortSignal;
  /** How many of its stored bytes have been read. */
  onProgress(bytes: number): void;
  onCut(): void;
}

/** A source that fills a `LogText` as the scan reads it, so that no line is shown before its secrets are known. */
export function indexedSource(source: Source, { signal, onProgress, onCut }: Reading): [Source, LogText] {
  const isPlain = isPlainFile(source);
  const log = new LogText(source.name, isPlain ? source.name : undefined);
  async function* chunks(): AsyncGenerator<Buffer> {
    let offset = 0;
    let stored = 0;
    const onBytes = (count: number): void => {
      stored += count;
    };
    for await (const piece of isPlain ? source.open() : openText(source, { onBytes, onCut })) {
      if (signal.aborted) return;
      const chunk: Buffer = isPlain ? piece : Buffer.from(piece);
      // One of several parts is opened twice.
      if (offset + chunk.length > log.size) log.append(chunk.subarray(Math.max(0, log.size - offset)));
      offset += chunk.length;
      onProgress(isPlain ? offset : stored);
      yield chunk;
    }
    log.end();
  }
  return [{ ...source, open: () => Readable.from(inSlices(chunks()), { highWaterMark: 1 }) }, log];
}
