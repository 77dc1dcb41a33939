// The keeper: a helper process that `handOver` starts to hold a pipe open after tflog-scan exits. If Terraform or a
// similar tool is writing to the pipe, the keeper reads it to the end once all other readers have gone.
import { setTimeout as sleep } from "node:timers/promises";
import { canRead, othersWithInput } from "../live/pipe/ends.js";
import { isKeeper, type KeeperArgs } from "../live/pipe/hand-over.js";
import { allProcesses, runsInPipeline } from "../live/pipe/processes.js";

const READER_POLL_MS = 100;

const { readers, writers, runs }: KeeperArgs = JSON.parse(process.argv[2] ?? "");

/**
 * Whether another process may still read the pipe. A reader can pass it on, as in `{ tflog-scan --version; cat & }`.
 */
function isShared(): boolean {
  return readers.some((pid) => canRead(pid)) || othersWithInput().some((pid) => !isKeeper(pid));
}

/**
 * A script that has printed nothing yet may be about to start a run. A writer such as `tail -f` never will, and needs
 * its pipe to close.
 */
function mayStartRun(isSilent: boolean): boolean {
  return isSilent && allProcesses().some(({ parent }) => writers.includes(parent));
}

async function keepPipeOpen(): Promise<void> {
  // Do not touch `process.stdin` while the pipe is shared: that would make the other readers' reads fail, not block.
  while (isShared()) await sleep(READER_POLL_MS);

  process.stderr.on("error", () => {});
  const { sniffStdinForRun, drainPipe } = await import("./unscanned-pipe.js");
  const isRunning = (): boolean => runsInPipeline([...writers, ...runs]).length > 0;
  if (isRunning() || (await sniffStdinForRun({ keepWaiting: (isSilent) => isRunning() || mayStartRun(isSilent) })))
    await drainPipe({});
  process.stdin.destroy();
}

void keepPipeOpen();
