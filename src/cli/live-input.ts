import type { Command } from "commander";
import { stdinIsPipe } from "../live/stdin.js";
import { InputError } from "../model/errors.js";
import type { LiveInput } from "./live-feed.js";

/** The flags of every command that can watch a run. */
export interface LiveFlags {
  quiet?: boolean;
  save?: string;
  follow?: boolean;
}

export function withCaptureFlags(command: Command): Command {
  return command
    .option("-q, --quiet", "hide Terraform's console output, which is otherwise copied to standard error")
    .option("--save <file>", "save the raw log, including secrets, to a file that only you can read");
}

export function withLiveFlags(command: Command): Command {
  return withCaptureFlags(command).option(
    "--follow",
    "keep reading a log file (TF_LOG_PATH) as it grows, until Ctrl-C",
  );
}

/** Returns the pipe or followed file that the arguments select, or undefined if the input is already complete. */
export async function liveInputOf(files: readonly string[], flags: LiveFlags): Promise<LiveInput | undefined> {
  const isPipe = !flags.follow && files.length < 2 && (files[0] ?? "-") === "-" && stdinIsPipe();
  if (flags.save && !isPipe)
    throw new InputError("--save only works when the log is piped in, or with `run`. Remove --save.");
  if (!isPipe && !flags.follow) return undefined;
  const { followedInput, pipedInput } = await import("./live-feed.js");
  return isPipe ? pipedInput(flags.save, flags.quiet) : followedInput(files);
}
