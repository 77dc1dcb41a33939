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
  /** The input is a pipe, so the process writing to it would be killed if we stopped reading. */
  isPipe: boolean;
  saved?: SavedLog;
  /** Stops reading a followed file. */
  stop(): void;
  /** Scans all the input, for a command that prints only at the end. Meanwhile, relays a pipe's console output. */
  scanWith(scan: Scan): Promise<void>;
}

export function pipedInput(save: string | undefined, quiet: boolean | undefined): LiveInput {
  tuneEngine();
  const saved = save ? new SavedLog(save) : undefined;
  // Name the input after the saved file, so that the user can look up evidence lines there.
  const feed = { name: save ?? STDIN, chunks: process.stdin };
  const scanWith = async (scan: Scan): Promise<void> => {
    await readLive(scan, feed, { relay: stderrRelay({ quiet }), bytes: saved?.write });
    saved?.close();
  };
  return { feed, isPipe: true, saved, stop: () => {}, scanWith };
}

export async function followedInput([path, ...others]: readonly string[]): Promise<LiveInput> {
  if (!path || path === "-" || others.length)
    throw new InputError("--follow needs exactly one file. Pass the log file that TF_LOG_PATH points to.");
  const source = await fileSource(path).catch((error: unknown) => {
    if (!(error instanceof InputError && error.message.includes("does not exist"))) throw error;
    notice(`waiting for ${path} to be created. Press Ctrl-C to stop.`);
  });
  if (source && source.size === undefined)
    throw new InputError(`${path} is not a regular file, so it cannot be followed. Remove --follow.`);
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
