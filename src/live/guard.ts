import { fstatSync } from "node:fs";
import { Socket } from "node:net";
import type { Readable } from "node:stream";

/** What a terminal, a CI runner or a closed session sends to a whole job. */
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Whether a program, which may be an apply, is writing to our standard input. */
export function stdinIsPipe(): boolean {
  try {
    const stats = fstatSync(0);
    return !stats.isFile() && !stats.isCharacterDevice() && !stats.isDirectory();
  } catch {
    return false;
  }
}

/** Calls `listener` in place of ending the process, until the function that is returned is called. */
export function onStopSignal(listener: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of STOP_SIGNALS) process.on(signal, listener);
  return () => {
    for (const signal of STOP_SIGNALS) process.off(signal, listener);
  };
}

/** What is left of standard input. A failed pipeline destroys its stream, but Node leaves the descriptor open. */
export function restOfStdin(): Readable | undefined {
  if (process.stdin.readableEnded) return undefined;
  return process.stdin.destroyed ? new Socket({ fd: 0, readable: true, writable: false }) : process.stdin;
}
