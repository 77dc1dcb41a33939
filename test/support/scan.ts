import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Readable } from "node:stream";
import { Scan } from "../../src/scan/scan.js";
import { ROOT } from "./samples.js";

export const CLI = join(ROOT, "dist/cli/main.js");

/** Runs the built command line. */
export function cli(args, options = {}) {
  const env = { ...process.env, FORCE_COLOR: "", ...options.env };
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", maxBuffer: 2 ** 28, ...options, env });
}

/** A source that holds `content`, and gives it in chunks of `chunkSize` bytes. */
export function sourceOf(content, name = "test.log", chunkSize = 65_536) {
  const bytes = Buffer.from(content);
  function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  return { name, size: bytes.length, open: () => Readable.from(chunks()) };
}

/** Scans texts or buffers in-process. The result is the report, with the exchanges in the order of their lines. */
export async function scanText(contents, options = {}, chunkSize = undefined) {
  const exchanges = [];
  const scan = new Scan(options, { exchange: (exchange) => exchanges.push(exchange) });
  const sources = [contents].flat().map((content, index) => sourceOf(content, `part${index + 1}.log`, chunkSize));
  if (options.planJson) await scan.loadPlan(sourceOf(options.planJson, "plan.json"));
  const report = await scan.read(sources);
  const records = exchanges.map((exchange) => scan.redactor.exchange(exchange));
  return { ...report, exchanges: records.sort((one, other) => one.line - other.line) };
}

/** The keys of `actual` that `expected` has. */
export function pick(actual, expected) {
  return Object.fromEntries(Object.keys(expected).map((key) => [key, actual?.[key]]));
}
