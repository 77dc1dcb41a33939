import { availableParallelism } from "node:os";
import type { Source } from "../../ingest/input/source.js";
import type { ReadFile, ScanOptions } from "../../scan/scan.js";

/** At about this many bytes of text, a second thread saves as much as it costs to start. */
const LARGE_FILE = 8_000_000;
const GZIP_RATIO = 15;

/** Reads the input in a second thread, if it is one file that is worth it. */
export function threadFor([source, ...others]: readonly Source[], { config }: ScanOptions): ReadFile | undefined {
  if (!source?.size || others.length || availableParallelism() < 2) return undefined;
  if (source.size * (source.name.endsWith(".gz") ? GZIP_RATIO : 1) < LARGE_FILE) return undefined;
  return async (listener) =>
    (await import("./read-in-thread.js")).readInThread(source.name, config?.secretNames, listener);
}
