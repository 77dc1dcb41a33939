import { Readable } from "node:stream";
import { readLines } from "../../ingest/input/lines.js";
import { streamSource } from "../../ingest/input/source.js";
import { LogReader } from "../../ingest/reader.js";
import type { SecretFinder } from "../../ingest/secrets/finder.js";
import type { Diagnostic } from "../../model/diagnostic.js";

/** Returns the first error of a command that is not scanned, preferring the console's version. It is not redacted. */
export async function firstError(chunks: AsyncIterable<Buffer>, finder: SecretFinder): Promise<Diagnostic | undefined> {
  let first: Diagnostic | undefined;
  const reader = new LogReader((event) => {
    if (event.type !== "error") return;
    if (!first || (first.source !== "console" && event.diagnostic.source === "console")) first = event.diagnostic;
  }, finder);
  await readLines(streamSource(Readable.from(chunks)), {
    onLine: (line) => reader.read(line),
    onOverlong: () => reader.skip(),
  });
  reader.end();
  return first;
}
