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

async function median(rounds, command, args, pipedFile) {
  const seconds = [];
  for (let round = 0; round < rounds; round++) seconds.push(await timed(command, args, pipedFile));
  return seconds.sort((one, other) => one - other)[Math.floor(rounds / 2)];
}

async function node(args, { rounds = 3, pipedFile } = {}) {
  const seconds = await median(rounds, process.execPath, ["-r", "./bench/peak-memory.cjs", ...args], pipedFile);
  return { seconds, megabytes: (Number(readFileSync(env.PEAK_FILE, "utf8")) * 1024) / 1e6 };
}

function row(name, { seconds, megabytes }, base) {
  const ratio = base ? `${(seconds / base.seconds).toFixed(1)}×` : "";
  const memory = megabytes ? `${Math.round(megabytes)} MB` : "";
  console.log(`  ${name.padEnd(44)}${`${seconds.toFixed(2)} s`.padStart(9)}${ratio.padStart(8)}${memory.padStart(9)}`);
}

const sizeOf = (path) => `${Math.round(statSync(path).size / 1e6)} MB`;

async function sideBySide(name, path, others) {
  const count = await node(["bench/count-lines.mjs", path], { rounds: 5 });
  row(`split2 line count, ${sizeOf(path)} of ${name}`, count, count);
  row("scan", await node([CLI, path], { rounds: 5 }), count);
  await others?.(count);
}

const PARTS = {
  async speed() {
    const path = repeated(join(folder, "text.log"), logs, 188);
    await sideBySide("text", path, async (count) => {
      row("redact", await node([CLI, "redact", path]), count);
      if (spawnSync("lnav", ["-V"]).error) console.log("  lnav is not installed");
      else row("lnav, indexing only", { seconds: await median(3, "lnav", ["-n", "-q", path]) }, count);
    });
    await sideBySide("JSON", repeated(join(folder, "json.log"), JSON_LOGS, 188));
  },
  async memory() {
    const small = repeated(join(folder, "text.log"), logs, 100);
    const base = await node([CLI, small]);
    row(`scan, ${sizeOf(small)}`, base, base);
    const large = repeated(join(folder, "large.log"), [small], statSync(small).size / 1e5);
    row(`scan, ${sizeOf(large)}`, await node([CLI, large], { rounds: 1 }), base);
    row(`scan, ${sizeOf(large)} from a pipe`, await node([CLI, "--quiet"], { rounds: 1, pipedFile: large }), base);
    rmSync(large);
  },
  async scale() {
    for (const [name, make, count] of [
      ["resources", manyResources, 10_000],
      ["findings", manyFindings, 100_000],
    ]) {
      const base = await node([CLI, ...make(folder, count / 10)]);
      row(`${count / 10} ${name}`, base, base);
      row(`${count} ${name}`, await node([CLI, ...make(folder, count)]), base);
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
      row(name, await node(["--max-old-space-size=256", CLI, ...make()], { rounds: 1 }));
  },
  async start() {
    const bare = { seconds: await median(21, process.execPath, ["-e", "0"]) };
    row("bare Node", bare, bare);
    row("scan of a 50 KB sample", { seconds: await median(21, process.execPath, [CLI, SMALL]) }, bare);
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
