import { statfsSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { GrowingFile } from "../growing-file.js";

/** The disk space that our temporary log must leave free, because the state file may be on the same disk. */
export const RESERVED_DISK_BYTES = 32 * 2 ** 20;
const PROBE = Buffer.alloc(16 * 1024, 1);
const DISK_CHECK_INTERVAL_MS = 200;

/** The free space in a folder, in bytes. Infinite if the system does not report it. */
export function freeSpaceIn(folder: string): number {
  try {
    const { blocks, bavail, bfree, bsize } = statfsSync(folder);
    return blocks ? (process.getuid?.() === 0 ? bfree : bavail) * bsize : Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

/** Tries an actual write, because the reported free space does not reflect quotas. */
export function canWriteTo(folder: string): boolean {
  try {
    writeFileSync(join(folder, "probe"), PROBE);
    truncateSync(join(folder, "probe"));
    return true;
  } catch {
    return false;
  }
}

/** Watches the disks that hold the log and the console output, because Terraform does not report write failures. */
export class DiskWatch {
  /** A folder whose disk was full at some point, so lines may have been lost. */
  fullFolder: string | undefined;
  private checkedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly folder: string,
    private readonly userLogPath: string | undefined,
  ) {}

  /** Call right after reading `files` to the end. If disk space is low, truncates our temporary files among them. */
  check(files: readonly GrowingFile[], isLast: boolean): void {
    if (!isLast && performance.now() - this.checkedAt < DISK_CHECK_INTERVAL_MS) return;
    this.checkedAt = performance.now();
    if (this.userLogPath && freeSpaceIn(dirname(this.userLogPath)) < PROBE.length)
      this.fullFolder ??= dirname(this.userLogPath);
    const tempFiles = files.filter(({ path }) => path !== this.userLogPath);
    const usedBytes = isLast ? 0 : tempFiles.reduce((sum, { offset }) => sum + offset, 0);
    if (canWriteTo(this.folder) && freeSpaceIn(this.folder) >= Math.min(RESERVED_DISK_BYTES, usedBytes)) return;
    this.fullFolder ??= dirname(this.folder);
    for (const file of tempFiles) file.truncateIfRead();
  }
}
