import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../../model/errors.js";
import { follow, GrowingFile } from "../growing-file.js";
import { DiskWatch } from "./disk.js";
import { Merger, type RunListener } from "./merge.js";
import type { Setup } from "./setup.js";
import { forwardSignals } from "./signals.js";
import { start } from "./start.js";

export interface Launched {
  /** The log merged with the console output. Ends when the command has exited. */
  chunks: AsyncIterable<Buffer>;
  /** The exit code as a shell would report it: 128 plus the signal number if the command was killed. */
  exitCode: Promise<number>;
  disk: DiskWatch;
}

/**
 * Starts a command. The command writes to files in `folder` rather than to pipes, so it survives whatever happens to
 * this process. `listener` is not called if the log is mixed into the console output.
 */
export async function launch(
  { tool, command, env, log }: Setup,
  folder: string,
  listener: RunListener,
  input: "inherit" | "ignore" = "inherit",
): Promise<Launched> {
  // Pulumi keeps the terminal: it prompts only on a terminal, and its gRPC log contains everything that it displays.
  const consolePath = tool === "pulumi" && log ? undefined : join(folder, "console.txt");
  const fd = consolePath ? openSync(consolePath, "a", 0o600) : process.stderr.fd;
  const child = start(command, { env, stdio: [input, fd, fd] });
  if (consolePath) closeSync(fd);
  const release = forwardSignals(child, folder);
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
  const disk = new DiskWatch(folder, log?.isUserFile ? log.path : undefined);
  const logFile = new GrowingFile(log?.path ?? consolePath ?? "", log?.offset);
  const consoleFile = log && consolePath ? new GrowingFile(consolePath) : undefined;
  const caughtUp = (isLast: boolean): void => disk.check(consoleFile ? [logFile, consoleFile] : [logFile], isLast);
  const chunks = log
    ? new Merger(logFile, consoleFile, listener).until(ended.signal, caughtUp)
    : follow(logFile, ended.signal, { caughtUp });
  return { chunks, exitCode, disk };
}
