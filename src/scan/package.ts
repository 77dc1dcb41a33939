import { readFileSync } from "node:fs";

/** Reads a file that ships with the package. This module and the bundle that holds it are both two folders deep. */
export function readPackageFile(path: string): string {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

export function packageVersion(): string {
  return (JSON.parse(readPackageFile("package.json")) as { version: string }).version;
}
