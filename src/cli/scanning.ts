import { availableParallelism } from "node:os";
import type { Source } from "../ingest/input/source.js";
import { readLive } from "../live/read-live.js";
import { type Report, Scan, type ScanHooks, type ScanOptions } from "../scan/scan.js";
import { type InputFlags, scanOptionsOf, sourcesOf } from "./inputs.js";
import { type LiveFlags, liveInputOf, stderrRelay } from "./live-input.js";
import { Progress } from "./progress.js";

/** From this many bytes of text on, a second thread saves more than it costs to start. */
const LARGE_FILE = 8_000_000;
const GZIP_RATIO = 15;

/** The path of the input, if it is one file that is worth a second thread. */
function largeFileIn([source, ...others]: readonly Source[]): string | undefined {
  if (!source?.size || others.length || availableParallelism() < 2) return undefined;
  return source.size * (source.name.endsWith(".gz") ? GZIP_RATIO : 1) >= LARGE_FILE ? source.name : undefined;
}

/** Scans to the end of the input, with a progress bar. */
export async function scanSources(
  sources: readonly Source[],
  options: ScanOptions,
  hooks: ScanHooks = {},
): Promise<{ report: Report; scan: Scan }> {
  const progress = new Progress(sources);
  const scan = new Scan(options, { ...hooks, bytes: progress.advance });
  try {
    const path = largeFileIn(sources);
    if (!path) return { report: await scan.read(sources), scan };
    const { readInThread } = await import("./thread/read-in-thread.js");
    const report = await scan.readWith(path, (listener) => readInThread(path, options.config?.secretNames, listener));
    return { report, scan };
  } finally {
    progress.clear();
  }
}

/** Scans files or live input, for a command that prints nothing until the end. A pipe's console is passed on meanwhile. */
export async function scanInput(files: string[], flags: InputFlags & LiveFlags, hooks: ScanHooks): Promise<Scan> {
  const options = await scanOptionsOf(flags);
  const live = await liveInputOf(files, flags);
  if (!live) return (await scanSources(await sourcesOf(files), options, hooks)).scan;
  const scan = new Scan(options, hooks);
  const relay = live.isPipe ? stderrRelay(flags) : undefined;
  await readLive(scan, live.feed, { relay, bytes: live.saved?.write, prepare: () => scan.loadPlans() });
  live.saved?.close();
  return scan;
}
