import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { isatty } from "node:tty";
import { onStopSignal } from "../stop-signals.js";

/** How far apart our own signal and the witness's death may be seen. */
const WINDOW_MS = 500;
const SHELL = "/bin/sh";

/**
 * The command, made to ignore SIGHUP, at which Terraform dies without saving its state. Node undoes `nohup` for itself
 * and for what it starts, and cannot tell that it has, so every command gets this.
 */
export function deafToHangUp(
  command: readonly string[],
  env: NodeJS.ProcessEnv,
  output: number | "pipe",
): readonly string[] {
  if (!existsSync(SHELL)) return command;
  // A shell may drop a variable such as TF_VAR_vpc-id, and `nohup` takes a terminal away.
  if (Object.keys(env).every((name) => /^[A-Za-z_]\w*$/.test(name)))
    return [SHELL, "-c", 'trap "" HUP; exec "$@"', "sh", ...command];
  const losesTerminal = (output !== "pipe" && isatty(output)) || (isatty(0) && process.platform === "linux");
  return losesTerminal || !existsSync("/usr/bin/nohup") ? command : ["/usr/bin/nohup", ...command];
}

/**
 * Sees that `child` gets each stop signal but a hang-up exactly once, until the returned function is called.
 *
 * Ctrl-C goes to the whole process group, and passing it on as well would be the second interrupt at which Terraform
 * quits without saving its state. Node does not say where a signal came from, so an idle process stands witness in
 * the group: if it dies too, the child has had the signal already. Any core that it dumps goes to `folder`.
 */
export function passSignalsOn(child: ChildProcess, folder: string): () => void {
  // On Windows the console tells every process by itself, and `kill` allows no clean stop.
  if (process.platform === "win32") return onStopSignal(() => {});
  let witnessedAt = Number.NEGATIVE_INFINITY;
  let released = false;
  const summon = (): ChildProcess =>
    spawn(process.execPath, ["-e", "process.stdin.resume()"], {
      stdio: ["pipe", "ignore", "ignore"],
      env: {},
      cwd: folder,
    })
      .on("error", () => {})
      .on("exit", (_code, signal) => {
        if (released || !signal) return;
        if (signal !== "SIGHUP") witnessedAt = performance.now();
        witness = summon();
      });
  let witness = summon();
  const restore = onStopSignal((signal) => {
    if (signal === "SIGHUP") return;
    const receivedAt = performance.now();
    // Timers run before exits are seen, so the verdict waits for the end of the event loop's turn.
    const decide = (): void => {
      if (witnessedAt < receivedAt - WINDOW_MS) child.kill(signal);
    };
    setTimeout(() => setImmediate(decide), WINDOW_MS).unref();
  });
  return () => {
    released = true;
    witness.kill();
    restore();
  };
}
