// Reads a pipe on standard input that will not be scanned, so that the command writing to it can finish.
import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { STDIN } from "../ingest/input/source.js";
import { looksLikeRunOutput } from "../live/classifier.js";
import { attempt } from "../live/pipe/processes.js";
import { drain } from "../live/read-live.js";
import type { LiveFlags } from "./live-input.js";
import { stderrRelay } from "./stderr-relay.js";

/** How long to wait for output that shows whether a run is writing to the pipe. */
const SNIFF_TIMEOUT_MS = 3_000;
/**
 * After this many bytes with no sign of a run, assume a program such as `yes`, which exits only when its pipe closes.
 */
const MAX_SNIFFED_BYTES = 1024 * 1024;
/** Each chunk is inspected with this many of the preceding bytes, because a line or a plan may span chunks. */
const SNIFF_OVERLAP_BYTES = 4_096;

export interface SniffOptions {
  timeoutMs?: number;
  /** Called each time `timeoutMs` passes. `isSilent` is true if nothing has been read yet. */
  keepWaiting?(isSilent: boolean): boolean;
}

/**
 * Whether a pipe that is shared with a shell loop contains a run's output. The bytes are read and immediately written
 * back. Only Linux allows this, and the order is preserved only if no other process is writing.
 */
export function peekStdinForRun(): boolean {
  const fd = attempt(() => openSync("/proc/self/fd/0", constants.O_RDWR | constants.O_NONBLOCK));
  if (fd === undefined) return false;
  const buffer = Buffer.allocUnsafe(MAX_SNIFFED_BYTES);
  const bytes = buffer.subarray(0, attempt(() => readSync(fd, buffer)) ?? 0);
  writeSync(fd, bytes);
  closeSync(fd);
  return looksLikeRunOutput(bytes);
}

/** Reads standard input until it looks like a run's output. If it does, puts the bytes back to be read again. */
export function sniffStdinForRun({ timeoutMs = SNIFF_TIMEOUT_MS, keepWaiting }: SniffOptions = {}): Promise<boolean> {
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
      recent = Buffer.concat([recent.subarray(-SNIFF_OVERLAP_BYTES), chunk]);
      size += chunk.length;
      if (looksLikeRunOutput(recent)) decide(true);
      else if (size >= MAX_SNIFFED_BYTES) decide(false);
    };
    const onEnd = (): void => decide(false);
    // Timers fire before pending input is read, so decide at the end of the event loop's turn.
    const timer = setInterval(() => setImmediate(() => isDecided || keepWaiting?.(!size) || onEnd()), timeoutMs);
    stdin.on("data", onData).on("end", onEnd).on("error", onEnd).resume();
  });
}

/** Reads the rest of standard input without scanning it, and relays its console output. */
export async function drainPipe(flags: LiveFlags): Promise<void> {
  const { stdin } = process;
  if (stdin.readableEnded) return;
  // A failed pipeline destroys its stream, but Node leaves the descriptor open.
  const chunks = stdin.destroyed ? new Socket({ fd: 0, readable: true, writable: false }) : stdin;
  await drain({ name: STDIN, chunks }, stderrRelay(flags));
}

/**
 * Drains standard input while a file is being followed. The returned function waits for the pipe to close, but only if
 * the pipe has produced output.
 */
export function drainInBackground(
  flags: LiveFlags,
  onFirstOutput: () => void,
): (waitForOutput: boolean) => Promise<void> {
  let hasOutput = false;
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of process.stdin) {
      if (!hasOutput) onFirstOutput();
      hasOutput = true;
      yield chunk;
    }
  }
  const drained = drain({ name: STDIN, chunks: chunks() }, stderrRelay(flags));
  return async (waitForOutput) => {
    const timer = setTimeout(() => hasOutput || process.stdin.destroy(), waitForOutput ? SNIFF_TIMEOUT_MS : 0);
    await drained;
    clearTimeout(timer);
  };
}
