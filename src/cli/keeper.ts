// The process that `handOver` leaves with a pipe. It takes the place of the pipe's last reader, if a run is behind it.
import { setTimeout as sleep } from "node:timers/promises";
import { canRead, othersWithInput } from "../live/pipe/ends.js";
import { type Charge, isKeeper } from "../live/pipe/hand-over.js";
import { allProcesses, runsBeside } from "../live/pipe/processes.js";

const POLL_MS = 100;

const { readers, writers, runs }: Charge = JSON.parse(process.argv[2] ?? "");

/** A reader may leave the pipe to another, as `{ tflog-scan --version; cat & }` does. */
function isShared(): boolean {
  return readers.some((pid) => canRead(pid)) || othersWithInput().some((pid) => !isKeeper(pid));
}

/** A script that has printed nothing may be about to start a run. `tail -f` is not, and must see its pipe close. */
function mayYetRun(isSilent: boolean): boolean {
  return isSilent && allProcesses().some(({ parent }) => writers.includes(parent));
}

async function keep(): Promise<void> {
  // Not even `process.stdin` is touched until then: it would make the other readers' reads fail instead of wait.
  while (isShared()) await sleep(POLL_MS);

  process.stderr.on("error", () => {});
  const { bringsRun, drainPipe } = await import("./stray-pipe.js");
  const isRunning = (): boolean => runsBeside([...writers, ...runs]).length > 0;
  if (isRunning() || (await bringsRun({ waitsOn: (isSilent) => isRunning() || mayYetRun(isSilent) })))
    await drainPipe({});
  process.stdin.destroy();
}

void keep();
