import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Source } from "../../ingest/input/source.js";
import { openText } from "../../ingest/input/text.js";
import type { LogText } from "./log-text.js";

/** The number of bytes scanned between two checks of the keyboard. */
const SCAN_SLICE_BYTES = 64 * 1024;

/** Splits chunks into slices, and yields to the event loop after each slice. */
export async function* inSlices(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SCAN_SLICE_BYTES) {
      yield chunk.subarray(at, at + SCAN_SLICE_BYTES);
      await nextTurn();
    }
  }
}

async function startOf(stream: Readable): Promise<Buffer> {
  for await (const chunk of stream) return Buffer.from(chunk);
  return Buffer.alloc(0);
}

/**
 * Whether a file's text starts with its raw bytes. If so it needs no decompression or decoding, and can be read in
 * place.
 */
export async function readsAsStored(source: Source): Promise<boolean> {
  if (source.size === undefined) return false;
  const text = await startOf(openText(source));
  return text.length > 0 && (await startOf(source.open())).subarray(0, text.length).equals(text);
}

export interface IndexingOptions {
  /** Ends the input early. */
  signal: AbortSignal;
  /** Called with the number of raw bytes read so far. */
  onProgress(bytes: number): void;
  onCut(): void;
}

/** Wraps a source to fill a `LogText` as the scan reads it, so that no line is shown before its secrets are known. */
export function indexedSource(source: Source, log: LogText, { signal, onProgress, onCut }: IndexingOptions): Source {
  const isPlain = !log.isSpool;
  async function* chunks(): AsyncGenerator<Buffer> {
    let offset = 0;
    let stored = 0;
    const onBytes = (count: number): void => {
      stored += count;
    };
    for await (const piece of isPlain ? source.open() : openText(source, { onBytes, onCut })) {
      if (signal.aborted) return;
      const chunk: Buffer = isPlain ? piece : Buffer.from(piece);
      // A source is opened twice when there are several, so bytes that were already appended are skipped.
      if (offset + chunk.length > log.size) log.append(chunk.subarray(Math.max(0, log.size - offset)));
      offset += chunk.length;
      onProgress(isPlain ? offset : stored);
      yield chunk;
    }
    log.end();
  }
  return { ...source, open: () => Readable.from(inSlices(chunks()), { highWaterMark: 1 }) };
}
