// npm run bench [-- LOG...]    Measures on the given logs, repeated, or else on the samples. BENCH=speed,memory picks parts.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createReadStream, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { endless, manyFindings, manyResources, repeated, unansweredRequests } from "./inputs.mjs";

const CLI = JSON.parse(readFileSync("package.json", "utf8")).bin["tflog-scan"];
const SMALL = "samples/google-nat-logfile/apply.log";
const JSON_LOGS = ["samples/google-nat-json-log/apply.log.gz", "samples/gitlab-masked-variable-rejected/apply.log.gz"];
const TEXT_LOGS = ["samples/aws-healthy-update-throttled/apply.log.gz", "samples/google-healthy-create/apply.log.gz"];
const logs = process.argv.length > 2 ? process.argv.slice(2) : TEXT_LOGS;
const folder = mkdtempSync(join(tmpdir(), "tflog-scan-bench-"));
const env = { ...process.env, PEAK_FILE: join(folder, "peak"), HOME: folder };

async function timed(command, args, pipedFile) {
  const start = performance.now();
  const child = spawn(command, args, { env, stdio: [pipedFile ? "pipe" : "ignore", "ignore", "ignore"] });
  if (pipedFile) createReadStream(pipedFile).pipe(child.stdin);
  const [code, signal] = await once(child, "close");
  if (code !== 0 && code !== 1) throw new Error(`${command} ${args.join(" ")} ended with ${code ?? signal}`);
  return (performance.now() - start) / 1000;
}

const median = (numbers) => numbers.toSorted((one, other) => one - other)[Math.floor(numbers.length / 2)];

/** Returns a function that runs Node once, and gives its time and its peak memory. */
const node = (args, pipedFile) => async () => ({
  seconds: await timed(process.execPath, ["-r", "./bench/peak-memory.cjs", ...args], pipedFile),
  megabytes: (Number(readFileSync(env.PEAK_FILE, "utf8")) * 1024) / 1e6,
});

/** The same for any program, without the memory. */
const program = (command, args) => async () => ({ seconds: await timed(command, args) });

function row(name, { seconds, megabytes }, base) {
  const ratio = base ? `${(seconds / base.seconds).toFixed(1)}×` : "";
  const memory = megabytes ? `${Math.round(megabytes)} MB` : "";
  console.log(`  ${name.padEnd(44)}${`${seconds.toFixed(2)} s`.padStart(9)}${ratio.padStart(8)}${memory.padStart(9)}`);
}

/** Prints each run's median against the first's. They take turns, so that a machine that slows down slows them all. */
async function compare(rounds, runs) {
  const results = new Map(Object.keys(runs).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) for (const [name, all] of results) all.push(await runs[name]());
  let base;
  for (const [name, all] of results) {
    const result = {
      seconds: median(all.map(({ seconds }) => seconds)),
      megabytes: median(all.map(({ megabytes }) => megabytes)),
    };
    base ??= result;
    row(name, result, results.size > 1 ? base : undefined);
  }
}

const sizeOf = (path) => `${Math.round(statSync(path).size / 1e6)} MB`;

function countAndScan(kind, path) {
  return {
    [`split2 line count, ${sizeOf(path)} of ${kind}`]: node(["bench/count-lines.mjs", path]),
    scan: node([CLI, path]),
  };
}

const PARTS = {
  async speed() {
    const path = repeated(join(folder, "text.log"), logs, 188);
    const hasLnav = !spawnSync("lnav", ["-V"], { env }).error;
    await compare(7, {
      ...countAndScan("text", path),
      "scan from a pipe, in one thread": node([CLI, "--quiet"], path),
      redact: node([CLI, "redact", path]),
      ...(hasLnav && { "lnav, indexing only": program("lnav", ["-n", "-q", path]) }),
    });
    if (!hasLnav) console.log("  lnav is not installed");
    await compare(7, countAndScan("JSON", repeated(join(folder, "json.log"), JSON_LOGS, 188)));
  },
  async memory() {
    const small = repeated(join(folder, "text.log"), logs, 100);
    const large = repeated(join(folder, "large.log"), [small], statSync(small).size / 1e5);
    const both = (run, how) => Object.fromEntries([small, large].map((path) => [`${sizeOf(path)} ${how}`, run(path)]));
    await compare(
      1,
      both((path) => node([CLI, path]), "from a file"),
    );
    await compare(
      1,
      both((path) => node([CLI, "--quiet"], path), "from a pipe"),
    );
    await compare(1, countAndScan("text", large));
    rmSync(large);
  },
  async scale() {
    for (const [name, make, count] of [
      ["resources", manyResources, 10_000],
      ["findings", manyFindings, 100_000],
    ]) {
      const sizes = [count / 10, count].map((size) => [`${size} ${name}`, node([CLI, ...make(folder, size)])]);
      await compare(3, Object.fromEntries(sizes));
    }
  },
  async limits() {
    const inputs = {
      "a 50 MB line": () => endless(folder, 50, "", "x"),
      "1 GB with no line end": () => endless(folder, 1000, "", "x"),
      "a 300 MB dump that never closes": () =>
        endless(folder, 300, "---[ REQUEST ]---\nPUT /a HTTP/1.1\n\n{\n", ` "${"x".repeat(95)}",\n`),
      "a million unanswered requests": () => unansweredRequests(folder, 1e6),
    };
    for (const [name, make] of Object.entries(inputs))
      await compare(1, { [name]: node(["--max-old-space-size=256", CLI, ...make()]) });
  },
  async start() {
    await compare(21, {
      "bare Node": program(process.execPath, ["-e", "0"]),
      "scan of a 50 KB sample": program(process.execPath, [CLI, SMALL]),
    });
  },
};

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
try {
  for (const name of process.env.BENCH?.split(",") ?? Object.keys(PARTS)) {
    console.log(name);
    await PARTS[name]();
  }
} finally {
  rmSync(folder, { recursive: true });
}
