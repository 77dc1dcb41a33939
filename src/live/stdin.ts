import { fstatSync, statSync } from "node:fs";

/** Whether a program, which may be an apply, is writing to our standard input. */
export function stdinIsPipe(): boolean {
  try {
    const stats = fstatSync(0);
    return !stats.isFile() && !stats.isCharacterDevice() && !stats.isDirectory();
  } catch {
    return false;
  }
}

/** Whether a path, such as `/dev/stdin`, refers to our standard input. Undefined if the path does not exist. */
export function isStdin(path: string): boolean | undefined {
  try {
    const [named, own] = [statSync(path), fstatSync(0)];
    return named.ino === own.ino && named.dev === own.dev;
  } catch {
    return undefined;
  }
}
