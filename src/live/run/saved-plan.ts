import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, statSync } from "node:fs";
import { resolve } from "node:path";

const TIME_LIMIT_MS = 5 * 60_000;
const TAKES_A_FILE = /^--?(?:var-file|state|state-out|backup|target-file|exclude-file|(?:terragrunt-)?config|tf-path)$/;

export interface SavedPlan {
  path: string;
  /** The arguments that make the same program print it as JSON. */
  show: string[];
}

/** The plan file that the arguments apply, if they name one. */
export function savedPlanOf(args: readonly string[]): SavedPlan | undefined {
  const apply = args.indexOf("apply");
  const path = args.at(-1) ?? "";
  if (apply < 0 || apply === args.length - 1 || path.startsWith("-") || TAKES_A_FILE.test(args.at(-2) ?? ""))
    return undefined;
  const before = args.slice(0, apply);
  const folder = before.find((arg) => arg.startsWith("-chdir="))?.slice("-chdir=".length) ?? ".";
  try {
    return statSync(resolve(folder, path)).isFile() ? { path, show: [...before, "show", "-json", path] } : undefined;
  } catch {
    return undefined;
  }
}

/** Writes a saved plan's JSON to `target`. */
export async function showPlan(program: string, plan: SavedPlan, target: string, signal: AbortSignal): Promise<void> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TF_LOG")));
  const fd = openSync(target, "w", 0o600);
  const child = spawn(program, plan.show, { env, signal, stdio: ["ignore", fd, "ignore"] });
  closeSync(fd);
  const timer = setTimeout(() => child.kill(), TIME_LIMIT_MS).unref();
  const [code] = await once(child, "exit");
  clearTimeout(timer);
  if (code !== 0) throw new Error(`${program} exited with ${code}`);
}
