import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../../model/errors.js";
import { follow, GrowingFile } from "../growing-file.js";
import { Merger } from "./merge.js";
import type { Setup } from "./setup.js";
import { passSignalsOn } from "./signals.js";

export interface Launched {
  /** The log with the console's text. It ends when the command has. */
  chunks: AsyncIterable<Buffer>;
  /** As a shell would give it. */
  exitCode: Promise<number>;
}

/**
 * Starts a command. It writes to files in `folder` and not to pipes, so nothing that happens to this process can stop
 * it. `show` gets the console's text, unless the log is mixed into that.
 */
export async function launch(
  [program = "", ...args]: readonly string[],
  { tool, env, log }: Setup,
  folder: string,
  show: (text: string) => void,
): Promise<Launched> {
  // Pulumi asks its questions only on a terminal, and its gRPC log holds all that its display does.
  const consolePath = tool === "pulumi" && log ? undefined : join(folder, "console.txt");
  const fd = consolePath ? openSync(consolePath, "a", 0o600) : process.stderr.fd;
  const child = spawn(program, args, { env, stdio: ["inherit", fd, fd] });
  if (consolePath) closeSync(fd);
  const release = passSignalsOn(child);
  await once(child, "spawn").catch((error: unknown) => {
    release();
    const cause = codeOf(error) === "ENOENT" ? "was not found" : `cannot be started (${messageOf(error)})`;
    throw new InputError(`${program} ${cause}. Check its name and the PATH.`);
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
  if (!log) return { chunks: follow(consolePath ?? "", ended.signal), exitCode };
  const said = consolePath ? new GrowingFile(consolePath) : undefined;
  return { chunks: new Merger(new GrowingFile(log.path, log.offset), said, show).until(ended.signal), exitCode };
}
