import { availableParallelism } from "node:os";
import type { Source } from "../../ingest/input/source.js";
import { isPlanJson } from "../../ingest/plan/sniff.js";
import type { ReadFile, ScanOptions } from "../../scan/scan.js";
import { tuneEngine } from "../engine.js";

/** At about this many bytes of text, a second thread saves as much time as it takes to start. */
const LARGE_INPUT = 8_000_000;
const GZIP_RATIO = 15;

function textSize({ name, size = 0 }: Source): number {
  return name.endsWith(".gz") ? size * GZIP_RATIO : size;
}

/**
 * Returns a function that reads the input in a second thread, if the input is a single large log. For other large
 * input, only tunes V8.
 */
export async function threadFor(sources: readonly Source[], { config }: ScanOptions): Promise<ReadFile | undefined> {
  const [source, other] = sources;
  if (!source || sources.reduce((sum, one) => sum + textSize(one), 0) < LARGE_INPUT) return undefined;
  if (other || availableParallelism() < 2 || (await isPlanJson(source))[0]) {
    tuneEngine();
    return undefined;
  }
  return async (listener) =>
    (await import("./read-in-thread.js")).readInThread(source.name, config?.secretNames, listener);
}
