// What is done with a pipe that will not be scanned.
import { spawn } from "node:child_process";
import { closeSync, constants, fstatSync, openSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { STDIN } from "../ingest/input/source.js";
import { showsRun } from "../live/classifier.js";
import { drain } from "../live/read-live.js";
import { isStdin } from "../live/stdin.js";
import type { LiveFlags } from "./live-input.js";
import { notice } from "./output.js";
import { stderrRelay } from "./stderr-relay.js";

/** How long a pipe may take to show whether a run is behind it. */
const PATIENCE_MS = 3_000;
/** No more than this can be put back into a pipe. */
const PIPE_CAPACITY = 64 * 1024;

/** Returns a list to the `while read` loop that it was meant for. Only Linux lets a pipe's reader write to it. */
function putBack(bytes: Buffer): void {
  try {
    const fd = openSync("/proc/self/fd/0", constants.O_WRONLY | constants.O_NONBLOCK);
    writeSync(fd, bytes);
    closeSync(fd);
  } catch {}
}

/** A run may yet start behind a silent pipe. If we are its only reader, another takes our place. */
function letGo(): void {
  if (fstatSync(0).isFIFO() && isStdin(`/proc/${process.ppid}/fd/0`) === false) {
    notice(
      "standard input is silent, and is not scanned. What comes later is discarded, so that its writer can finish.",
    );
    spawn(process.execPath, ["-e", "process.stdin.resume()"], { stdio: [0, "ignore", "ignore"], detached: true })
      .on("error", () => {})
      .unref();
  }
  process.stdin.destroy();
}

/** Whether a run may be behind the pipe. If so, standard input still holds all that it did. */
export function bringsRun(): Promise<boolean> {
  const { stdin } = process;
  let bytes = Buffer.alloc(0);
  return new Promise((resolve) => {
    const decide = (isRun: boolean): void => {
      clearTimeout(timer);
      stdin.off("data", onData).off("end", onEnd).pause();
      if (isRun) stdin.unshift(bytes);
      else if (bytes.length) putBack(bytes);
      else if (!stdin.readableEnded) letGo();
      resolve(isRun);
    };
    const onData = (chunk: Buffer): void => {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length >= PIPE_CAPACITY || showsRun(bytes)) decide(true);
    };
    const onEnd = (): void => decide(false);
    const timer = setTimeout(() => decide(bytes.length > 0), PATIENCE_MS);
    stdin.on("data", onData).on("end", onEnd).on("error", onEnd);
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
    const timer = setTimeout(() => hasSpoken || letGo(), patient ? PATIENCE_MS : 0);
    await drained;
    clearTimeout(timer);
  };
}
