// Runs uvu on a folder. By itself uvu has no time limit, and succeeds when it ran nothing or stopped half-way.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";

const TIME_LIMIT_MS = 20 * 60_000;
const [suite, only = ""] = process.argv.slice(2);
const folder = suite === "e2e" ? "test/e2e" : "test";
const uvu = "node_modules/uvu/bin.js";
const args = [uvu, "-r", "tsx", folder, `${only}.*\\.test\\.ts$`, ...(suite === "e2e" ? [] : ["-i", "e2e"])];

const forgotten = readdirSync(folder, { recursive: true }).filter(
  (file) => file.endsWith(".test.ts") && !/\.run\(\)/.test(readFileSync(join(folder, file), "utf8")),
);
for (const file of forgotten) console.error(`${file} never calls run()`);

const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"], timeout: TIME_LIMIT_MS });
let output = "";
child.stdout.on("data", (chunk) => {
  output += chunk;
  process.stdout.write(chunk);
});
child.on("close", (code) => {
  const count = (label) =>
    Number(new RegExp(`^ +${label}: +(\\d+)`, "m").exec(stripVTControlCharacters(output))?.[1] ?? 0);
  const passed = count("Passed");
  const failed = Math.max(count("Total") - passed + forgotten.length, code === 0 && passed > 0 ? 0 : 1);
  console.log(`${passed} passed, ${failed} failed`);
  process.exitCode = failed ? 1 : 0;
});
