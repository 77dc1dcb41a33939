// How a pipe that will not be scanned is read.
import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { STDIN } from "../ingest/input/source.js";
import { showsRun } from "../live/classifier.js";
import { attempt } from "../live/pipe/processes.js";
import { drain } from "../live/read-live.js";
import type { LiveFlags } from "./live-input.js";
import { stderrRelay } from "./stderr-relay.js";

/** How long a pipe may take to show whether a run is behind it. */
const PATIENCE_MS = 3_000;
/** So much that shows no run comes from a program such as `yes`, which ends only when its pipe closes. */
const MOST_BYTES = 1024 * 1024;
/** Each chunk is looked at with so much of what came before it, for a line or a plan that it continues. */
const OVERLAP = 4_096;

export interface Patience {
  patienceMs?: number;
  /** Is asked each time that `patienceMs` has passed. */
  waitsOn?(isSilent: boolean): boolean;
}

/**
 * Whether a pipe that is shared with a loop holds a run's output. What is read is written back at once, which only
 * Linux allows, and which keeps its order only if nothing else is writing.
 */
export function holdsRun(): boolean {
  const fd = attempt(() => openSync("/proc/self/fd/0", constants.O_RDWR | constants.O_NONBLOCK));
  if (fd === undefined) return false;
  const buffer = Buffer.allocUnsafe(MOST_BYTES);
  const bytes = buffer.subarray(0, attempt(() => readSync(fd, buffer)) ?? 0);
  writeSync(fd, bytes);
  closeSync(fd);
  return showsRun(bytes);
}

/** Reads standard input until it shows a run, and if it does, leaves all that it held to be read again. */
export function bringsRun({ patienceMs = PATIENCE_MS, waitsOn }: Patience = {}): Promise<boolean> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let [size, recent] = [0, Buffer.alloc(0)];
  if (stdin.readableEnded || stdin.destroyed) return Promise.resolve(false);
  return new Promise((resolve) => {
    let isDecided = false;
    const decide = (isRun: boolean): void => {
      isDecided = true;
      clearInterval(timer);
      stdin.off("data", onData).off("end", onEnd).pause();
      if (isRun) stdin.unshift(Buffer.concat(chunks));
      resolve(isRun);
    };
    const onData = (chunk: Buffer): void => {
      chunks.push(chunk);
      recent = Buffer.concat([recent.subarray(-OVERLAP), chunk]);
      size += chunk.length;
      if (showsRun(recent)) decide(true);
      else if (size >= MOST_BYTES) decide(false);
    };
    const onEnd = (): void => decide(false);
    // Timers run before input is read, so the verdict waits for the end of the event loop's turn.
    const timer = setInterval(() => setImmediate(() => isDecided || waitsOn?.(!size) || onEnd()), patienceMs);
    stdin.on("data", onData).on("end", onEnd).on("error", onEnd).resume();
  });
}

/** Reads what is left of standard input, and still shows its console. */
export async function drainPipe(flags: LiveFlags): Promise<void> {
  const { stdin } = process;
  if (stdin.readableEnded) return;
  // A failed pipeline destroys its stream, but Node leaves the descriptor open.
  const chunks = stdin.destroyed ? new Socket({ fd: 0, readable: true, writable: false }) : stdin;
  await drain({ name: STDIN, chunks }, stderrRelay(flags));
}

/** The same while a file is followed. The function that is returned waits for the pipe's end, if it has spoken. */
export function drainBeside(flags: LiveFlags, onSpoken: () => void): (patient: boolean) => Promise<void> {
  let hasSpoken = false;
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of process.stdin) {
      if (!hasSpoken) onSpoken();
      hasSpoken = true;
      yield chunk;
    }
  }
  const drained = drain({ name: STDIN, chunks: chunks() }, stderrRelay(flags));
  return async (patient) => {
    const timer = setTimeout(() => hasSpoken || process.stdin.destroy(), patient ? PATIENCE_MS : 0);
    await drained;
    clearTimeout(timer);
  };
}
