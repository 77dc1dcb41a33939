import type { Command } from "commander";
import { fileSource, STDIN } from "../ingest/input/source.js";
import { follow } from "../live/growing-file.js";
import { onStopSignal, restOfStdin, stdinIsPipe } from "../live/guard.js";
import { drain, type Feed } from "../live/read-live.js";
import { ConsoleRelay } from "../live/relay.js";
import { SavedLog } from "../live/saved-log.js";
import { InputError } from "../model/errors.js";
import { limitHeapGrowth } from "./engine.js";
import { notice } from "./output.js";

/** After wrong usage, how long a pipe may stay silent before it is taken to have no run behind it. */
const PATIENCE_MS = 3_000;

/** The flags of every command that can watch a run. */
export interface LiveFlags {
  quiet?: boolean;
  save?: string;
  follow?: boolean;
}

export function withCaptureFlags(command: Command): Command {
  return command
    .option("-q, --quiet", "do not pass Terraform's console output on to standard error")
    .option("--save <file>", "keep the raw log, secrets and all, in a private file");
}

export function withLiveFlags(command: Command): Command {
  return withCaptureFlags(command).option("--follow", "keep reading a growing TF_LOG_PATH file, until Ctrl-C");
}

export function stderrRelay({ quiet }: LiveFlags): ConsoleRelay | undefined {
  return quiet ? undefined : new ConsoleRelay((text) => process.stderr.write(text));
}

export interface LiveInput {
  feed: Feed;
  /** Its writer would be harmed if we stopped reading. */
  isPipe: boolean;
  saved?: SavedLog;
  /** Gives up on a followed file. */
  stop(): void;
}

async function followed([path, ...others]: readonly string[]): Promise<LiveInput> {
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
  const feed = { name: path, chunks: follow(path, stop.signal, giveUp.signal) };
  return {
    feed,
    isPipe: false,
    stop: () => {
      stop.abort();
      giveUp.abort();
    },
  };
}

/** The pipe or the followed file that the arguments mean, or nothing if they mean input that is complete. */
export async function liveInputOf(files: readonly string[], flags: LiveFlags): Promise<LiveInput | undefined> {
  const isPipe = !flags.follow && files.length < 2 && (files[0] ?? "-") === "-" && stdinIsPipe();
  if (flags.save && !isPipe)
    throw new InputError("--save keeps a log that is piped in, and this input is no pipe. Leave it out.");
  if (!isPipe) return flags.follow ? followed(files) : undefined;
  limitHeapGrowth();
  const saved = flags.save ? new SavedLog(flags.save) : undefined;
  // Evidence that names the saved file can be looked up there.
  return { feed: { name: flags.save ?? STDIN, chunks: process.stdin }, isPipe, saved, stop: () => {} };
}

/** Outlives Ctrl-C and the like until the pipe closes: Terraform gets them too, and needs its reader to stop cleanly. */
export function holdOnToPipe(): void {
  let told = false;
  const release = onStopSignal(() => {
    if (!told) notice("reading on until the input ends, so that its writer can stop cleanly.");
    told = true;
  });
  process.stdin.once("end", release);
}

/** Reads what is left of a pipe after a failure. Unless `isInput`, the pipe may be one that was merely inherited. */
export async function drainPipe(isInput: boolean, flags: LiveFlags): Promise<void> {
  const rest = restOfStdin();
  if (!rest) return;
  const timer = isInput ? undefined : setTimeout(() => rest.destroy(), PATIENCE_MS);
  async function* chunks(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of input) {
      clearTimeout(timer);
      yield chunk;
    }
  }
  await drain({ name: STDIN, chunks: chunks(rest) }, stderrRelay(flags));
  clearTimeout(timer);
}
