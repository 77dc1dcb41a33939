// Runs programs, and prints what they took.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Holds the inputs, and is the home and the working folder of every program that is run. */
export const folder = mkdtempSync(join(tmpdir(), "tflog-scan-bench-"));
const env = { ...process.env, PEAK_FILE: join(folder, "peak"), HOME: folder, XDG_CONFIG_HOME: folder };

export const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The shell's `times` gives the CPU time of its children, whatever they are. */
function timed(command, pipedFile) {
  const script = `${pipedFile ? 'cat "$0" | "$@"' : '"$@" </dev/null'} >/dev/null; code=$?; times; exit $code`;
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script, pipedFile ?? "sh", ...command], {
    env,
    cwd: folder,
    encoding: "utf8",
  });
  const wall = (performance.now() - start) / 1000;
  if (status !== 0 && status !== 1) throw new Error(`${command.join(" ")} ended with ${status}: ${stderr}`);
  const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].map(([, minutes, seconds]) => minutes * 60 + Number(seconds));
  return { wall, cpu: times.reduce((sum, time) => sum + time) };
}

/** Returns a function that runs Node once, and gives its times and its peak memory. */
export const node = (args, pipedFile) => () => ({
  ...timed([process.execPath, "-r", inProject("bench/peak-memory.cjs"), ...args], pipedFile),
  megabytes: (Number(readFileSync(env.PEAK_FILE, "utf8")) * 1024) / 1e6,
});

/** The same for any program, without the memory. */
export const program = (command) => () => timed(command);

export const isInstalled = (name) => !spawnSync(name, ["-V"], { env, cwd: folder }).error;

function median(results, key) {
  return results.map((result) => result[key]).sort((one, other) => one - other)[Math.floor(results.length / 2)];
}

/** Prints each run's medians against the first's. They take turns, so that a machine that slows down slows them all. */
export function compare(rounds, runs) {
  const results = new Map(Object.keys(runs).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) for (const [name, all] of results) all.push(runs[name]());
  const [base] = results.values();
  for (const [name, all] of results) {
    const times = ["wall", "cpu"].map((key) => {
      const ratio = results.size > 1 ? `${(median(all, key) / median(base, key)).toFixed(2)}×` : "";
      return `${median(all, key).toFixed(2).padStart(8)} s ${key}${ratio.padStart(7)}`;
    });
    const megabytes = Math.round(median(all, "megabytes"));
    console.log(`  ${name.padEnd(36)}${times.join("")}${megabytes ? `${megabytes} MB`.padStart(9) : ""}`);
  }
}
