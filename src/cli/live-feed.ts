import { fileSource, STDIN } from "../ingest/input/source.js";
import { follow, GrowingFile } from "../live/growing-file.js";
import { type Feed, readLive } from "../live/read-live.js";
import { SavedLog } from "../live/saved-log.js";
import { onStopSignal } from "../live/stop-signals.js";
import { InputError } from "../model/errors.js";
import type { Scan } from "../scan/scan.js";
import { tuneEngine } from "./engine.js";
import { notice } from "./output.js";
import { stderrRelay } from "./stderr-relay.js";

export interface LiveInput {
  feed: Feed;
  /** Its writer would be harmed if we stopped reading. */
  isPipe: boolean;
  saved?: SavedLog;
  /** Gives up on a followed file. */
  stop(): void;
  /** Scans to the end, for a command that prints nothing until then. A pipe's console is passed on meanwhile. */
  scanWith(scan: Scan): Promise<void>;
}

export function pipedInput(save: string | undefined, quiet: boolean | undefined): LiveInput {
  tuneEngine();
  const saved = save ? new SavedLog(save) : undefined;
  // Evidence that names the saved file can be looked up there.
  const feed = { name: save ?? STDIN, chunks: process.stdin };
  const scanWith = async (scan: Scan): Promise<void> => {
    await readLive(scan, feed, { relay: stderrRelay({ quiet }), bytes: saved?.write });
    saved?.close();
  };
  return { feed, isPipe: true, saved, stop: () => {}, scanWith };
}

export async function followedInput([path, ...others]: readonly string[]): Promise<LiveInput> {
  if (!path || path === "-" || others.length)
    throw new InputError("--follow needs one file. Name the one that TF_LOG_PATH names.");
  const source = await fileSource(path).catch((error: unknown) => {
    if (!(error instanceof InputError && error.message.includes("does not exist"))) throw error;
    notice(`waiting for ${path} to appear; Ctrl-C stops.`);
  });
  if (source && source.size === undefined) throw new InputError(`${path} is no ordinary file. Leave out --follow.`);
  const [stop, giveUp] = [new AbortController(), new AbortController()];
  const release = onStopSignal(() => {
    release();
    stop.abort();
  });
  const feed = { name: path, chunks: follow(new GrowingFile(path), stop.signal, { giveUp: giveUp.signal }) };
  return {
    feed,
    isPipe: false,
    stop: () => {
      stop.abort();
      giveUp.abort();
    },
    scanWith: async (scan) => void (await readLive(scan, feed)),
  };
}
