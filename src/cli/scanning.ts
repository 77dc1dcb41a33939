import type { Source } from "../ingest/input/source.js";
import type { Redactor } from "../redact/redactor.js";
import { type Report, Scan, type ScanHooks, type ScanOptions } from "../scan/scan.js";
import { type InputFlags, scanOptionsOf, sourcesOf } from "./inputs.js";
import { type LiveFlags, liveInputOf } from "./live-input.js";
import { Progress } from "./progress.js";
import { threadFor } from "./thread/choice.js";

/** Scans to the end of the input, with a progress bar. */
export async function scanSources(
  sources: readonly Source[],
  options: ScanOptions,
  hooks: ScanHooks = {},
  redactor?: Redactor,
): Promise<{ report: Report; scan: Scan }> {
  const progress = new Progress(sources);
  const scan = new Scan(options, { ...hooks, bytes: progress.advance }, redactor);
  try {
    return { report: await scan.read((await threadFor(sources, options)) ?? sources), scan };
  } finally {
    progress.clear();
  }
}

/** Scans files or live input, for a command that prints only at the end. Meanwhile, relays a pipe's console output. */
export async function scanInput(files: string[], flags: InputFlags & LiveFlags, hooks: ScanHooks): Promise<Scan> {
  const options = await scanOptionsOf(flags);
  const live = await liveInputOf(files, flags);
  if (!live) return (await scanSources(await sourcesOf(files), options, hooks)).scan;
  const scan = new Scan(options, hooks);
  await live.scanWith(scan);
  return scan;
}
