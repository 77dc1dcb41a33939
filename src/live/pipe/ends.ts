// Who holds the two ends of a pipe. Nothing is read from it, so its other readers lose nothing.
import { constants, fstatSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { allPids, ancestorsOf, attempt, commandOf, HAS_PROC, processOf } from "./processes.js";

/** Programs that start one command, wait for it, and never read the input that they share with it. */
const LAUNCHER = /^(?:\S*\/)?(?:npm exec|timeout|time|sudo|doas) /;
/** Where a shell keeps its output while one of its commands is redirected. */
const SAVED_FDS = [10, 11];

export interface PipeEnds {
  /**
   * The processes above us that may read on when we have ended, such as the shell of a `while read` loop, from the
   * nearest. Unknown without /proc, or under another user's process.
   */
  readers: number[] | undefined;
  /** Those that have it as their output. One that is another user's, or beyond ssh or a container, is not seen. */
  writers: number[];
}

function nameOf(pid: number | "self", fd: number | string): string | undefined {
  return attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
}

/** The mode of a link in /proc says which end it is. */
function holds(pid: number, fd: number | string, pipe: string | undefined, mode: number): boolean {
  return nameOf(pid, fd) === pipe && ((attempt(() => lstatSync(`/proc/${pid}/fd/${fd}`).mode) ?? 0) & mode) !== 0;
}

/** Whether a process has the reading end of our pipe open, if that can be seen. */
export function canRead(pid: number, ownFd = 0): boolean | undefined {
  const pipe = nameOf("self", ownFd);
  return attempt(() => readdirSync(`/proc/${pid}/fd`))?.some((fd) => holds(pid, fd, pipe, constants.S_IRUSR));
}

/** The other processes whose standard input our pipe is. */
export function othersWithInput(ownFd = 0): number[] {
  const pipe = nameOf("self", ownFd);
  return pipe ? allPids().filter((pid) => pid !== process.pid && nameOf(pid, 0) === pipe) : [];
}

export function hasOurStderr(pid: number): boolean {
  return nameOf(pid, 2) === nameOf("self", 2);
}

function readersAmong(ancestors: readonly number[], ownFd: number): number[] | undefined {
  const readers: number[] = [];
  for (const [index, pid] of ancestors.entries()) {
    // npx starts its command through a shell.
    const isLauncher = LAUNCHER.test(commandOf(pid)) || commandOf(ancestors[index + 1] ?? 0).startsWith("npm exec ");
    if (isLauncher) continue;
    const mayRead = canRead(pid, ownFd);
    // A parent that gave us a process group of our own, as sshd does, is no loop.
    const isServer = index === 0 && processOf(pid)?.group !== processOf(process.pid)?.group;
    if (mayRead === undefined && !readers.length && !isServer) return undefined;
    if (!mayRead) break;
    readers.push(pid);
  }
  return readers;
}

export function endsOf(ownFd = 0): PipeEnds {
  if (!HAS_PROC) return { readers: undefined, writers: [] };
  const [pipe, ancestors] = [nameOf("self", ownFd), ancestorsOf(process.pid)];
  // A parent that spawned us with a pipe has that on a descriptor of any number, and may never close it.
  const writes = (pid: number): boolean =>
    [1, 2, ...(ancestors.includes(pid) ? [] : SAVED_FDS)].some((fd) => holds(pid, fd, pipe, constants.S_IWUSR));
  // The two ends of a socket have different names, so its writer cannot be found.
  const writers = fstatSync(ownFd).isFIFO() ? allPids().filter((pid) => pid !== process.pid && writes(pid)) : [];
  return { readers: readersAmong(ancestors, ownFd), writers };
}
