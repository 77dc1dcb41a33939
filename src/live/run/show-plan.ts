import { once } from "node:events";
import type { Readable } from "node:stream";
import { asCliArgs } from "./cli-args.js";
import type { SavedPlan } from "./saved-plan.js";
import { start } from "./start.js";

const TIME_LIMIT_MS = 5 * 60_000;
/** A daemon that a wrapper started may keep the output open. It is waited for this long after the command's end. */
const LINGER_MS = 10_000;

type Reader = (json: Readable) => Promise<unknown>;

async function show(command: string[], env: NodeJS.ProcessEnv, read: Reader, signal: AbortSignal): Promise<void> {
  const child = start(command, { env, signal, stdio: ["ignore", "pipe", "ignore"] });
  const timer = setTimeout(() => child.kill(), TIME_LIMIT_MS).unref();
  const exit = once(child, "exit")
    .catch(() => {})
    .then(() => setTimeout(() => child.stdout?.destroy(), LINGER_MS).unref());
  try {
    if (!child.stdout) throw new Error(`${command[0]} was not started`);
    await read(child.stdout);
  } finally {
    child.stdout?.resume();
    await exit;
    clearTimeout(timer);
  }
}

/** Gives `read` a saved plan's JSON. That is never put on disk, where the plan itself may be encrypted. */
export async function showPlan(plan: SavedPlan, read: Reader, signal: AbortSignal): Promise<void> {
  // TF_CLI_ARGS would reach `show` too, which knows few flags. Those of `init` stay, since Terragrunt may run it first.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^TF_(?:LOG|CLI_ARGS(?!_init$))/.test(name)),
  );
  try {
    await show(plan.show, env, read, signal);
  } catch (error) {
    if (!plan.variables.length || signal.aborted) throw error;
    // OpenTofu needs the variables that its encryption refers to, while Terraform's `show` refuses any. They go in the
    // environment because other users can read a command line.
    await show(plan.show, { ...env, TF_CLI_ARGS_show: asCliArgs(plan.variables) }, read, signal);
  }
}
