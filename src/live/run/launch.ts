import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../../model/errors.js";
import { follow, GrowingFile } from "../growing-file.js";
import { DiskWatch } from "./disk.js";
import { Merger, type RunListener } from "./merge.js";
import type { Setup } from "./setup.js";
import { passSignalsOn } from "./signals.js";
import { start } from "./start.js";

export interface Launched {
  /** The log with the console's text. It ends when the command has. */
  chunks: AsyncIterable<Buffer>;
  /** As a shell would give it. */
  exitCode: Promise<number>;
  disk: DiskWatch;
}

/**
 * Starts a command. It writes to files in `folder` and not to pipes, so nothing that happens to this process can stop
 * it. `listener` is not called if the log is mixed into the console.
 */
export async function launch(
  { tool, command, env, log }: Setup,
  folder: string,
  listener: RunListener,
  input: "inherit" | "ignore" = "inherit",
): Promise<Launched> {
  // Pulumi asks its questions only on a terminal, and its gRPC log holds all that its display does.
  const consolePath = tool === "pulumi" && log ? undefined : join(folder, "console.txt");
  const fd = consolePath ? openSync(consolePath, "a", 0o600) : process.stderr.fd;
  const child = start(command, { env, stdio: [input, fd, fd] });
  if (consolePath) closeSync(fd);
  const release = passSignalsOn(child, folder);
  await once(child, "spawn").catch((error: unknown) => {
    release();
    const cause = codeOf(error) === "ENOENT" ? "was not found" : `cannot be started (${messageOf(error)})`;
    throw new InputError(`${command[0]} ${cause}. Check its name and the PATH.`);
  });
  const ended = new AbortController();
  const exitCode = new Promise<number>((resolve) => {
    child.on("error", () => {});
    child.on("exit", (code, signal) => {
      release();
      ended.abort();
      resolve(code ?? 128 + (signal ? constants.signals[signal] : 0));
    });
  });
  const disk = new DiskWatch(folder, log?.isUsers ? log.path : undefined);
  const logFile = new GrowingFile(log?.path ?? consolePath ?? "", log?.offset);
  const consoleFile = log && consolePath ? new GrowingFile(consolePath) : undefined;
  const caughtUp = (isLast: boolean): void => disk.check(consoleFile ? [logFile, consoleFile] : [logFile], isLast);
  const chunks = log
    ? new Merger(logFile, consoleFile, listener).until(ended.signal, caughtUp)
    : follow(logFile, ended.signal, { caughtUp });
  return { chunks, exitCode, disk };
}
