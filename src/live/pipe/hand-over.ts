import { spawn } from "node:child_process";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { endsOf, hasOurStderr, othersWithInput, type PipeEnds } from "./ends.js";
import { commandOf, runsBeside } from "./processes.js";

/** The bundle puts it beside this code. */
const KEEPER = fileURLToPath(new URL("keeper.js", import.meta.url));

/** What a keeper is told, as its one argument. */
export interface Charge {
  readers: number[];
  writers: number[];
  runs: number[];
}

export function isKeeper(pid: number): boolean {
  return commandOf(pid).includes(KEEPER);
}

/** A keeper that held the pipe of `$(tflog-scan … 2>&1)` open would wait for a shell that waits for the keeper. */
function mayKeepStderr({ readers }: PipeEnds): boolean {
  const outermost = readers?.at(-1);
  return isatty(2) || (outermost !== undefined && hasOurStderr(outermost));
}

/**
 * If anything may still write to a pipe, leaves it with a keeper: a process that holds it open, and reads it only once
 * nobody else can. One keeper serves a whole loop.
 */
export function handOver(quiet: boolean | undefined, fd = 0, ends = endsOf(fd)): void {
  const { readers = [], writers } = ends;
  const runs = runsBeside(writers);
  if ((!writers.length && !runs.length) || othersWithInput(fd).some(isKeeper)) return;
  const charge: Charge = { readers, writers, runs };
  spawn(process.execPath, [KEEPER, JSON.stringify(charge)], {
    stdio: [fd, "ignore", !quiet && mayKeepStderr(ends) ? 2 : "ignore"],
    cwd: "/",
    detached: true,
  })
    .on("error", () => {})
    .unref();
}
