import type { Source } from "../ingest/input/source.js";

const DELAY_MS = 400;
const REDRAW_INTERVAL_MS = 100;
const PROGRESS_BAR_WIDTH = 24;

/** A progress bar on standard error. It appears only on a terminal, and only once reading has taken a while. */
export class Progress {
  private readonly total: number;
  private done = 0;
  private next = performance.now() + DELAY_MS;
  private drawn = false;

  constructor(sources: readonly Source[]) {
    const known = process.stderr.isTTY && sources.every(({ size }) => size !== undefined);
    this.total = known ? sources.reduce((sum, { size = 0 }) => sum + size, 0) : 0;
  }

  readonly advance = (bytes: number): void => {
    this.done += bytes;
    if (!this.total || performance.now() < this.next) return;
    this.next = performance.now() + REDRAW_INTERVAL_MS;
    const share = Math.min(1, this.done / this.total);
    const filled = Math.round(share * PROGRESS_BAR_WIDTH);
    const size = `${Math.round(this.total / 1e6)} MB`;
    process.stderr.write(
      `\r${"█".repeat(filled)}${"░".repeat(PROGRESS_BAR_WIDTH - filled)} ${Math.floor(share * 100)}% of ${size}\x1b[K`,
    );
    this.drawn = true;
  };

  clear(): void {
    if (this.drawn) process.stderr.write("\r\x1b[K");
  }
}
