import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { isatty } from "node:tty";
import { onStopSignal } from "../stop-signals.js";

/** The longest expected gap between our receiving a signal and seeing the sentinel process die of the same signal. */
const WINDOW_MS = 500;
const SHELL = "/bin/sh";

/**
 * Wraps a command so that it ignores SIGHUP, which kills Terraform before it can save its state. Node undoes `nohup`
 * for itself and its children, and cannot detect that `nohup` was used, so every command is wrapped.
 */
export function ignoringHangUp(
  command: readonly string[],
  env: NodeJS.ProcessEnv,
  output: number | "pipe",
): readonly string[] {
  if (!existsSync(SHELL)) return command;
  // A shell may drop a variable such as TF_VAR_vpc-id. The alternative, `nohup`, disconnects the terminal.
  if (Object.keys(env).every((name) => /^[A-Za-z_]\w*$/.test(name)))
    return [SHELL, "-c", 'trap "" HUP; exec "$@"', "sh", ...command];
  const losesTerminal = (output !== "pipe" && isatty(output)) || (isatty(0) && process.platform === "linux");
  return losesTerminal || !existsSync("/usr/bin/nohup") ? command : ["/usr/bin/nohup", ...command];
}

/**
 * Ensures that `child` gets each stop signal, except SIGHUP, exactly once, until the returned function is called.
 *
 * Ctrl-C goes to the whole process group. Forwarding it would be a second interrupt, which makes Terraform quit without
 * saving its state. Node does not report where a signal came from, so an idle sentinel process runs in the same group:
 * if the sentinel dies too, the child has already had the signal. Any core dump of the sentinel goes to `folder`.
 */
export function forwardSignals(child: ChildProcess, folder: string): () => void {
  // On Windows the console signals every process itself, and `kill` does not allow a clean shutdown.
  if (process.platform === "win32") return onStopSignal(() => {});
  let sentinelDiedAt = Number.NEGATIVE_INFINITY;
  let released = false;
  const startSentinel = (): ChildProcess =>
    spawn(process.execPath, ["-e", "process.stdin.resume()"], {
      stdio: ["pipe", "ignore", "ignore"],
      env: {},
      cwd: folder,
    })
      .on("error", () => {})
      .on("exit", (_code, signal) => {
        if (released || !signal) return;
        if (signal !== "SIGHUP") sentinelDiedAt = performance.now();
        sentinel = startSentinel();
      });
  let sentinel = startSentinel();
  const restore = onStopSignal((signal) => {
    if (signal === "SIGHUP") return;
    const receivedAt = performance.now();
    // Timers fire before child exits are reported, so decide at the end of the event loop's turn.
    const decide = (): void => {
      if (sentinelDiedAt < receivedAt - WINDOW_MS) child.kill(signal);
    };
    setTimeout(() => setImmediate(decide), WINDOW_MS).unref();
  });
  return () => {
    released = true;
    sentinel.kill();
    restore();
  };
}
