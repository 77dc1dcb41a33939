import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI } from "./scan.js";

/** Polls until `check` gives something truthy, and returns that. `context` says what there was instead. */
export async function until(check, context = () => "", patienceMs = 90_000) {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(40)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Gave up waiting for ${check}\n${context()}`);
}

/** Starts the built command line with pipes on all three streams, and collects what it prints. */
export function start(args, options = {}) {
  const env = { ...process.env, FORCE_COLOR: "", ...options.env };
  const child = spawn(process.execPath, [CLI, ...args], { timeout: 120_000, killSignal: "SIGKILL", ...options, env });
  const started = {
    child,
    stdout: "",
    stderr: "",
    /** Set if the pipe to its standard input broke. */
    writeError: undefined,
    exit: once(child, "close").then(([code, signal]) => code ?? signal),
    write: (text) => new Promise((resolve) => child.stdin.write(text, resolve)),
    end: (text = "") => child.stdin.end(text) && started.exit,
    sees: (stream, text) =>
      until(
        () => started[stream].includes(text),
        () => `${text}\n${started.stdout}\n${started.stderr}`,
      ),
  };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (started[name] += text));
  child.stdin.on("error", (error) => (started.writeError = error));
  return started;
}
