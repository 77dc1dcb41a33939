import { spawn } from "node:child_process";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { endsOf, hasOurStderr, othersWithInput, type PipeEnds } from "./ends.js";
import { commandLineOf, runsInPipeline } from "./processes.js";

/** The build puts `keeper.js` beside the program's bundle. */
const KEEPER = fileURLToPath(new URL("keeper.js", import.meta.url));

/** The process ids that a keeper needs, passed as JSON in its only argument. */
export interface KeeperArgs {
  readers: number[];
  writers: number[];
  runs: number[];
}

export function isKeeper(pid: number): boolean {
  return commandLineOf(pid).includes(KEEPER);
}

/**
 * Whether the keeper may inherit standard error. In `$(tflog-scan … 2>&1)` that would deadlock: the keeper would wait
 * for the shell, and the shell for the keeper to close the pipe.
 */
function mayKeepStderr({ readers }: PipeEnds): boolean {
  const outermost = readers?.at(-1);
  return isatty(2) || (outermost !== undefined && hasOurStderr(outermost));
}

/**
 * If any process may still write to the pipe, starts a keeper: a process that holds the pipe open, and reads it only
 * once no other process can. One keeper is enough for all iterations of a shell loop.
 */
export function handOver(quiet: boolean | undefined, fd = 0, ends = endsOf(fd)): void {
  const { readers = [], writers } = ends;
  const runs = runsInPipeline(writers);
  if ((!writers.length && !runs.length) || othersWithInput(fd).some(isKeeper)) return;
  const keeperArgs: KeeperArgs = { readers, writers, runs };
  spawn(process.execPath, [KEEPER, JSON.stringify(keeperArgs)], {
    stdio: [fd, "ignore", !quiet && mayKeepStderr(ends) ? 2 : "ignore"],
    cwd: "/",
    detached: true,
  })
    .on("error", () => {})
    .unref();
}
