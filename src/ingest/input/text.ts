import { pipeline, Readable, Transform } from "node:stream";
import { createGunzip } from "node:zlib";
import { DecodeStream } from "encoding-sniffer";
import { codeOf, InputError } from "../../model/errors.js";
import { describeFileError, type Source } from "./source.js";

export interface TextOptions {
  /** Called with the size of each chunk before decompression, for a progress bar. */
  onBytes?: (count: number) => void;
  /** Called if compressed input is truncated or damaged. The text ends with whatever could be read. */
  onCut?: () => void;
}

async function* bytesOf(source: Source, options: TextOptions): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of source.open()) {
      const bytes: Buffer = Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
      options.onBytes?.(bytes.length);
      if (bytes.length) yield bytes;
    }
  } catch (error) {
    throw describeFileError(source.name, error);
  }
}

async function* inflated(bytes: AsyncIterable<Buffer>, options: TextOptions): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: 256 * 1024 });
  // An error destroys the stream and its buffered data, so collect the output as it arrives.
  const ready: Buffer[] = [];
  let failure: unknown;
  let wake = (): void => {};
  let ended = false;
  const finish = (error?: unknown): void => {
    failure = error;
    ended = true;
    wake();
  };
  gunzip.on("data", (chunk: Buffer) => {
    ready.push(chunk);
    if (ready.length > 4) gunzip.pause();
    wake();
  });
  gunzip.on("error", finish).on("end", finish);
  Readable.from(bytes).on("error", finish).pipe(gunzip);
  while (ready.length || !ended) {
    const chunk = ready.shift();
    if (chunk) yield chunk;
    else {
      gunzip.resume();
      if (!ready.length && !ended) await new Promise<void>((resolve) => (wake = resolve));
    }
  }
  for (let rest = gunzip.read(); rest; rest = gunzip.read()) yield rest;
  if (failure && !codeOf(failure)?.startsWith("Z_")) throw failure;
  if (failure) options.onCut?.();
}

async function* plainBytes(source: Source, options: TextOptions): AsyncGenerator<Buffer> {
  const chunks = bytesOf(source, options);
  const first = await chunks.next();
  if (first.done) return;
  const all = (async function* () {
    yield first.value;
    yield* chunks;
  })();
  try {
    yield* first.value[0] === 0x1f ? inflated(all, options) : all;
  } finally {
    await chunks.return(undefined);
  }
}

/** Whether a text with this start uses a lone CR as its line end. In other texts, a lone CR only redraws a line. */
function endsLinesWithCr(start: string): boolean {
  return !start.includes("\n") && start.split("\r", 4).length > 3;
}

function crAsLineEnd(): Transform {
  let isCr: boolean | undefined;
  return new Transform({
    objectMode: true,
    highWaterMark: 1,
    transform(text: string, _encoding, done) {
      isCr ??= endsLinesWithCr(text);
      done(null, isCr ? text.replace(/\r\n?/g, "\n") : text);
    },
  });
}

/** Streams a source as strings. Decompresses gzip, and uses the byte order mark to choose between UTF-8 and UTF-16. */
export function openText(source: Source, options: TextOptions = {}): Readable {
  const bytes = Readable.from(plainBytes(source, options), { objectMode: false });
  const decoder = new DecodeStream({ transportLayerEncodingLabel: "utf-8", maxBytes: 3 });
  // An error reaches the caller through the last stream.
  return pipeline(bytes, decoder, crAsLineEnd(), () => {});
}

/** Throws if the first characters of a file show that it is not text. */
export function refuseBinary(name: string, start: string, wanted: string): void {
  if (start.startsWith("PK\x03\x04")) {
    throw new InputError(
      `${name} is a binary plan or a zip archive, not ${wanted}. If it is a plan, convert it with \`terraform show -json\` and pass the output with --plan. If it is an archive, unpack it first.`,
    );
  }
  if (
    (start.slice(0, 512).match(/[\0-\x06\ufffd]/g)?.length ?? 0) > Math.min(start.length, 512) / 5 &&
    start.slice(0, 4096).includes("\0")
  ) {
    throw new InputError(
      `${name} is binary, or UTF-16 with no byte order mark, not ${wanted}. Pass a UTF-8 text file, plain or gzipped.`,
    );
  }
}
