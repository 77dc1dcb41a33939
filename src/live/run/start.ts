import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import which from "which";
import { InputError } from "../../model/errors.js";
import { ignoringHangUp } from "./signals.js";
import { BATCH_FILE, throughCmd } from "./windows.js";

interface StartOptions extends SpawnOptions {
  env: NodeJS.ProcessEnv;
  stdio: [input: "inherit" | "ignore", output: number | "pipe", errors: number | "ignore"];
}

/**
 * Starts a command so that it can outlive this process. A program that is not installed is spawned without a wrapper,
 * so that the spawn error gives the reason.
 */
export function start(command: readonly string[], options: StartOptions): ChildProcess {
  const [name = "", ...args] = command;
  const path = which.sync(name, { nothrow: true });
  if (!path) return spawn(name, args, options);
  if (process.platform !== "win32") {
    const [program = "", ...words] = ignoringHangUp(command, options.env, options.stdio[1]);
    return spawn(program, words, options);
  }
  const line = throughCmd(path, args, process.cwd());
  if (!line && BATCH_FILE.test(path))
    throw new InputError(
      `${path} must run through cmd.exe, which does not support line breaks, very long commands or network folders. Run the .exe directly.`,
    );
  if (!line) return spawn(name, args, options);
  return spawn(process.env.ComSpec ?? "cmd.exe", line, { ...options, windowsVerbatimArguments: true });
}
