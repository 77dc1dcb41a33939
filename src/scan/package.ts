import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Reads a file that ships with the package, by its path from the package's root. */
export function readPackageFile(path: string): string {
  const root = dirname(createRequire(import.meta.url).resolve("tflog-scan/package.json"));
  return readFileSync(join(root, path), "utf8");
}

export function packageVersion(): string {
  return (JSON.parse(readPackageFile("package.json")) as { version: string }).version;
}
