import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI } from "./scan.js";

/** Polls until `check` gives something truthy, and returns that. `context` says what there was instead. */
export async function until(check, context = () => "", patienceMs = 90_000) {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(20)) {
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

/** Runs the built command line to its end, with `input` on a pipe. */
export async function finished(args, { input = "", ...options } = {}) {
  const started = start(args, options);
  const status = await started.end(input);
  return { status, stdout: started.stdout, stderr: started.stderr };
}

/** Runs a shell script in which `tflog-scan` is the built command line, for tests that need a real pipe. */
export function shell(script, options = {}) {
  const env = { ...process.env, FORCE_COLOR: "", ...options.env };
  const defined = `scan() { "${process.execPath}" "${CLI}" "$@"; }\n${script.replaceAll("tflog-scan", "scan")}`;
  return new Promise((resolve) =>
    execFile("sh", ["-c", defined], { ...options, env }, (_, stdout, stderr) => resolve({ stdout, stderr })),
  );
}

const LANES = 4;

/** Returns a `test` whose cases run side by side, each in a folder of its own: they mostly wait for a process. */
export function sideBySide(test) {
  const waiting = [];
  const work = async () => {
    for (let next = waiting.shift(); next; next = waiting.shift()) await next();
  };
  test.before(() => void Array.from({ length: LANES }, work));
  return (title, body) => {
    const outcome = new Promise((resolve) =>
      waiting.push(async () => {
        const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
        const failure = await body(folder).then(
          () => undefined,
          (error) => error,
        );
        rmSync(folder, { recursive: true });
        resolve(failure);
      }),
    );
    test(title, async () => {
      const failure = await outcome;
      if (failure) throw failure;
    });
  };
}
