import { LogReader } from "../ingest/reader.js";
import { SecretFinder } from "../ingest/secrets/finder.js";

function idleReader(): LogReader {
  return new LogReader(() => {}, new SecretFinder(() => {}));
}

/** Returns a function that tells of each line in turn whether it is console output. It never throws. */
export function consoleClassifier(): (line: string) => boolean {
  let reader = idleReader();
  return (line) => {
    try {
      return reader.read(line);
    } catch {
      reader = idleReader();
      return false;
    }
  };
}
