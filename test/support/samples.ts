import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

function load(name) {
  const dir = join(ROOT, "samples", name);
  const expected = JSON.parse(readFileSync(join(dir, "expected.json"), "utf8"));
  const { args } = expected;
  const flag = (option) => (args.includes(option) ? join(dir, args[args.indexOf(option) + 1]) : undefined);
  const files = args.filter((arg, index) => !arg.startsWith("--") && !args[index - 1]?.startsWith("--"));
  return {
    name,
    dir,
    expected,
    paths: files.map((file) => join(dir, file)),
    options: { plan: flag("--plan"), protoDir: flag("--proto-dir") },
  };
}

export const SAMPLES = readdirSync(join(ROOT, "samples"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "pairs")
  .map((entry) => load(entry.name));

/** Two runs each, for `diff`. */
export const PAIRS = readdirSync(join(ROOT, "samples/pairs"))
  .filter((name) => name !== "README.md")
  .map((name) => load(`pairs/${name}`));

export function sample(name) {
  return load(name);
}

/** A sample file's text, unpacked and decoded. */
export function textOf(path) {
  const stored = readFileSync(path);
  const bytes = path.endsWith(".gz") ? gunzipSync(stored) : stored;
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
}
