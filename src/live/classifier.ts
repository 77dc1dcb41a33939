import { LogReader } from "../ingest/reader.js";
import { SecretFinder } from "../ingest/secrets/finder.js";

/** The first byte of a gzip file, and of each UTF-16 byte order mark. */
const ENCODED_FIRST_BYTES = [0x1f, 0xfe, 0xff];

function discardingReader(): LogReader {
  return new LogReader(() => {}, new SecretFinder(() => {}));
}

/**
 * Returns a function that takes each line in turn and returns its console output, if any. The function never throws.
 */
export function consoleClassifier(): (line: string) => string | undefined {
  let reader = discardingReader();
  return (line) => {
    try {
      return reader.readForConsole(line);
    } catch {
      reader = discardingReader();
      return undefined;
    }
  };
}

/** Whether part of a stream contains any of a run's log or console output. */
export function looksLikeRunOutput(start: Buffer): boolean {
  const reader = discardingReader();
  for (const line of start.toString().split("\n")) reader.read(line);
  reader.end();
  return reader.recognised || start.includes("Enter a value:") || ENCODED_FIRST_BYTES.includes(start[0] ?? 0);
}
