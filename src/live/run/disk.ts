import { statfsSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { GrowingFile } from "../growing-file.js";

/** What a run's own log must leave free, for the disk may also hold the state. */
export const RESERVE = 32 * 2 ** 20;
const PROBE = Buffer.alloc(16 * 1024, 1);
const INTERVAL_MS = 200;

/** The bytes that may yet be written in a folder; with no end, where the system does not say. */
export function roomIn(folder: string): number {
  try {
    const { blocks, bavail, bfree, bsize } = statfsSync(folder);
    return blocks ? (process.getuid?.() === 0 ? bfree : bavail) * bsize : Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

/** Only a write shows a quota. */
export function takesWrites(folder: string): boolean {
  try {
    writeFileSync(join(folder, "probe"), PROBE);
    truncateSync(join(folder, "probe"));
    return true;
  } catch {
    return false;
  }
}

/** Terraform says nothing when its log or its console cannot be written, so this watches the disks that they are on. */
export class DiskWatch {
  /** A folder whose disk was full at some time, so that lines may be lost. */
  fullFolder: string | undefined;
  private checkedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly folder: string,
    private readonly usersLog: string | undefined,
  ) {}

  /** Call it when `files` have just been read to their ends. When room is short, they are emptied. */
  check(files: readonly GrowingFile[], isLast: boolean): void {
    if (!isLast && performance.now() - this.checkedAt < INTERVAL_MS) return;
    this.checkedAt = performance.now();
    if (this.usersLog && roomIn(dirname(this.usersLog)) < PROBE.length) this.fullFolder ??= dirname(this.usersLog);
    const ours = files.filter(({ path }) => path !== this.usersLog);
    const taken = isLast ? 0 : ours.reduce((sum, { offset }) => sum + offset, 0);
    if (takesWrites(this.folder) && roomIn(this.folder) >= Math.min(RESERVE, taken)) return;
    this.fullFolder ??= dirname(this.folder);
    for (const file of ours) file.empty();
  }
}
