// Runs uvu on a folder, in several processes. By itself uvu has no time limit, and succeeds when it ran nothing or
// stopped half-way.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";

const TIME_LIMIT_MS = 20 * 60_000;
const EXIT_LIMIT_MS = 30_000;
const [suite, only = ""] = process.argv.slice(2);
const isEndToEnd = suite === "e2e";
const folder = "test";
// The tests of exit codes, signals and pipes each start a process, so they too are end-to-end.
const END_TO_END = /^(?:e2e|cli\W(?:main|supervise|pipe-guard|live-report|output)\.test)/;
const files = readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith(".test.ts") && END_TO_END.test(file) === isEndToEnd && new RegExp(only).test(file))
  .sort();
// One more than there are cores, since some tests mostly wait. The end-to-end ones share a build and a terminal.
const shards = isEndToEnd ? 1 : Math.min(availableParallelism() + 1, 6, files.length);

/** Returns how many tests passed and failed, and a line that names each failure. */
async function run(own) {
  const pattern = `^(?:${own.map((file) => file.replace(/[\\.]/g, "\\$&")).join("|")})$`;
  const child = spawn(process.execPath, ["node_modules/uvu/bin.js", "-r", "tsx", folder, pattern], {
    stdio: ["ignore", "pipe", "inherit"],
    timeout: TIME_LIMIT_MS,
  });
  const chunks = [];
  child.stdout.on("data", (chunk) => {
    chunks.push(chunk);
    // A failed test may leave a timer running, which would keep uvu alive long after its summary.
    if (chunk.includes("  Duration:  ")) setTimeout(() => child.kill(), EXIT_LIMIT_MS).unref();
  });
  const [code] = await once(child, "close");
  const output = Buffer.concat(chunks).toString();
  process.stdout.write(output);
  const text = stripVTControlCharacters(output);
  const count = (label) => Number(new RegExp(`^ +${label}: +(\\d+)`, "m").exec(text)?.[1] ?? 0);
  const passed = count("Passed");
  const failed = Math.max(count("Total") - passed, code === 0 && passed > 0 ? 0 : 1);
  return { passed, failed, failures: text.match(/^ +FAIL .*/gm) ?? [] };
}

const forgotten = files.filter((file) => !/\.run\(\)/.test(readFileSync(join(folder, file), "utf8")));
for (const file of forgotten) console.error(`${file} never calls run()`);

const results = await Promise.all(
  Array.from({ length: shards }, (_, shard) => run(files.filter((_, index) => index % shards === shard))),
);
const passed = results.reduce((sum, result) => sum + result.passed, 0);
const failed = results.reduce((sum, result) => sum + result.failed, forgotten.length);
// A CI service may keep only the end of the output.
for (const line of results.flatMap(({ failures }) => failures)) console.log(`${line.trim()} (Node ${process.version})`);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed || !passed ? 1 : 0;
