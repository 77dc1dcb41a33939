import { once } from "node:events";
import type { Readable } from "node:stream";
import { asCliArgs } from "./cli-args.js";
import type { SavedPlan } from "./saved-plan.js";
import { start } from "./start.js";

const TIME_LIMIT_MS = 5 * 60_000;
/** How long to wait for the output to close after the command exits. A daemon started by a wrapper may keep it open. */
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

/** Streams a saved plan's JSON to `read`. The JSON is never written to disk, because the plan file may be encrypted. */
export async function showPlan(plan: SavedPlan, read: Reader, signal: AbortSignal): Promise<void> {
  // Drop TF_CLI_ARGS, because `show` accepts few flags. Keep TF_CLI_ARGS_init, because Terragrunt may run `init` first.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^TF_(?:LOG|CLI_ARGS(?!_init$))/.test(name)),
  );
  try {
    await show(plan.show, env, read, signal);
  } catch (error) {
    if (!plan.variables.length || signal.aborted) throw error;
    // Retry with the variables: OpenTofu needs those that its encryption settings use, while Terraform's `show` rejects
    // any. Pass them in the environment, because other users can read a command line.
    await show(plan.show, { ...env, TF_CLI_ARGS_show: asCliArgs(plan.variables) }, read, signal);
  }
}
