import { type ChildProcess, spawn } from "node:child_process";
import { onStopSignal } from "../guard.js";

/** How far apart our own signal and the witness's death may be seen. */
const WINDOW_MS = 500;

/**
 * Sees that `child` gets each stop signal exactly once, until the returned function is called.
 *
 * Ctrl-C goes to the whole process group, and passing it on as well would be the second interrupt at which Terraform
 * quits without saving its state. Node does not say where a signal came from, so an idle process stands witness in
 * the group: if it dies too, the child has had the signal already.
 */
export function passSignalsOn(child: ChildProcess): () => void {
  // On Windows the console tells every process by itself, and `kill` allows no clean stop.
  if (process.platform === "win32") return onStopSignal(() => {});
  let witnessedAt = Number.NEGATIVE_INFINITY;
  let released = false;
  const summon = (): ChildProcess =>
    spawn(process.execPath, ["-e", "process.stdin.resume()"], { stdio: ["pipe", "ignore", "ignore"], env: {} })
      .on("error", () => {})
      .on("exit", (_code, signal) => {
        if (released || !signal) return;
        witnessedAt = performance.now();
        witness = summon();
      });
  let witness = summon();
  const restore = onStopSignal((signal) => {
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
