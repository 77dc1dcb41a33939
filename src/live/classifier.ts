import { LogReader } from "../ingest/reader.js";
import { SecretFinder } from "../ingest/secrets/finder.js";

/** The first byte of gzip, and of UTF-16's byte order marks. */
const PACKED = [0x1f, 0xfe, 0xff];

function idleReader(): LogReader {
  return new LogReader(() => {}, new SecretFinder(() => {}));
}

/** Returns a function that gives, of each line in turn, what is console output. It never throws. */
export function consoleClassifier(): (line: string) => string | undefined {
  let reader = idleReader();
  return (line) => {
    try {
      return reader.readForConsole(line);
    } catch {
      reader = idleReader();
      return undefined;
    }
  };
}

/** Whether a part of a stream holds anything of a run's log or console. */
export function showsRun(start: Buffer): boolean {
  const reader = idleReader();
  for (const line of start.toString().split("\n")) reader.read(line);
  reader.end();
  return reader.recognised || start.includes("Enter a value:") || PACKED.includes(start[0] ?? 0);
}
