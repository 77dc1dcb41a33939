// Finds the processes that hold each end of a pipe. Nothing is read from the pipe, so its other readers lose no data.
import { constants, fstatSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { allPids, ancestorsOf, attempt, commandLineOf, HAS_PROC, processOf } from "./processes.js";

/** Programs that start one command, wait for it, and never read the input that they share with it. */
const LAUNCHER = /^(?:\S*\/)?(?:npm exec|timeout|time|sudo|doas) /;
/** The descriptors where a shell saves its own output while one of its commands is redirected. */
const SAVED_FDS = [10, 11];

export interface PipeEnds {
  /**
   * Our ancestor processes that may keep reading after we exit, such as the shell of a `while read` loop, nearest
   * first. Undefined if there is no /proc, or if an ancestor belongs to another user.
   */
  readers: number[] | undefined;
  /**
   * The processes whose output is the pipe. Writers are not visible if they belong to another user, or are on the other
   * side of ssh or a container boundary.
   */
  writers: number[];
}

function descriptorTarget(pid: number | "self", fd: number | string): string | undefined {
  return attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`));
}

/** Whether a descriptor is the given end of the pipe. The mode of its link in /proc shows which end it is. */
function holdsPipeEnd(pid: number, fd: number | string, pipe: string | undefined, mode: number): boolean {
  return (
    descriptorTarget(pid, fd) === pipe && ((attempt(() => lstatSync(`/proc/${pid}/fd/${fd}`).mode) ?? 0) & mode) !== 0
  );
}

/** Whether a process has the read end of our pipe open. Undefined if its descriptors cannot be inspected. */
export function canRead(pid: number, ownFd = 0): boolean | undefined {
  const pipe = descriptorTarget("self", ownFd);
  return attempt(() => readdirSync(`/proc/${pid}/fd`))?.some((fd) => holdsPipeEnd(pid, fd, pipe, constants.S_IRUSR));
}

/** The other processes that have our pipe as their standard input. */
export function othersWithInput(ownFd = 0): number[] {
  const pipe = descriptorTarget("self", ownFd);
  return pipe ? allPids().filter((pid) => pid !== process.pid && descriptorTarget(pid, 0) === pipe) : [];
}

export function hasOurStderr(pid: number): boolean {
  return descriptorTarget(pid, 2) === descriptorTarget("self", 2);
}

function readersAmong(ancestors: readonly number[], ownFd: number): number[] | undefined {
  const readers: number[] = [];
  for (const [index, pid] of ancestors.entries()) {
    // npx starts its command through a shell.
    const isLauncher =
      LAUNCHER.test(commandLineOf(pid)) || commandLineOf(ancestors[index + 1] ?? 0).startsWith("npm exec ");
    if (isLauncher) continue;
    const mayRead = canRead(pid, ownFd);
    // A parent that put us in a separate process group, as sshd does, is not a shell loop.
    const isServer = index === 0 && processOf(pid)?.group !== processOf(process.pid)?.group;
    if (mayRead === undefined && !readers.length && !isServer) return undefined;
    if (!mayRead) break;
    readers.push(pid);
  }
  return readers;
}

export function endsOf(ownFd = 0): PipeEnds {
  if (!HAS_PROC) return { readers: undefined, writers: [] };
  const [pipe, ancestors] = [descriptorTarget("self", ownFd), ancestorsOf(process.pid)];
  // A parent that spawned us with a pipe may hold it on any descriptor, and may never close it.
  const writes = (pid: number): boolean =>
    [1, 2, ...(ancestors.includes(pid) ? [] : SAVED_FDS)].some((fd) => holdsPipeEnd(pid, fd, pipe, constants.S_IWUSR));
  // The two ends of a socket have different names, so its writer cannot be found.
  const writers = fstatSync(ownFd).isFIFO() ? allPids().filter((pid) => pid !== process.pid && writes(pid)) : [];
  return { readers: readersAmong(ancestors, ownFd), writers };
}
