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
    .option("-q, --quiet", "do not pass Terraform's console output on to standard error")
    .option("--save <file>", "keep the raw log, secrets and all, in a private file");
}

export function withLiveFlags(command: Command): Command {
  return withCaptureFlags(command).option("--follow", "keep reading a growing TF_LOG_PATH file, until Ctrl-C");
}

/** The pipe or the followed file that the arguments mean, or nothing if they mean input that is complete. */
export async function liveInputOf(files: readonly string[], flags: LiveFlags): Promise<LiveInput | undefined> {
  const isPipe = !flags.follow && files.length < 2 && (files[0] ?? "-") === "-" && stdinIsPipe();
  if (flags.save && !isPipe)
    throw new InputError("--save keeps a log that is piped in, and this input is no pipe. Leave it out.");
  if (!isPipe && !flags.follow) return undefined;
  const { followedInput, pipedInput } = await import("./live-feed.js");
  return isPipe ? pipedInput(flags.save, flags.quiet) : followedInput(files);
}
