import type { OpenOperation } from "./open-operation.js";

/** A provider's lines reach the log late, so an operation is closed this long after its end. */
const GRACE_MS = 500;
/** An operation whose last request is unanswered waits up to this long. */
const LONGEST_GRACE_MS = 5_000;
/** If the log has no timestamps, an operation is closed once this many others have ended. */
const MAX_WAITING = 256;

interface Waiting {
  open: OpenOperation;
  /**
   * When the operation ended in log time (`time`) and in wall time (`tick`). Each is set when that clock is next read.
   */
  time: number | undefined;
  tick: number | undefined;
}

/** The operations that have ended and wait for their late lines, oldest first. */
export class GraceQueue {
  private waiting: Waiting[] = [];

  /** `close` is also called for an operation that was closed some other way in the meantime. */
  constructor(
    private readonly close: (open: OpenOperation) => void,
    private readonly awaitsResponse: (open: OpenOperation) => boolean,
  ) {}

  add(open: OpenOperation, time: number | undefined): void {
    if (this.waiting.push({ open, time, tick: undefined }) > MAX_WAITING) this.release(0);
  }

  /** Advances log time. It may jump backwards, when runs are appended or midnight passes. */
  advance(time: number): void {
    const { waiting } = this;
    // A console line has no timestamp, so it takes that of the first log entry after it.
    for (let at = waiting.length - 1, last = waiting[at]; last && last.time === undefined; last = waiting[--at])
      last.time = time;
    for (let at = 0, next = waiting[0]; next; next = waiting[at]) {
      const waited = Math.abs(time - (next.time ?? time));
      if (waited <= GRACE_MS) return;
      if (waited > LONGEST_GRACE_MS || !this.awaitsResponse(next.open)) this.release(at);
      else at++;
    }
  }

  /** Advances wall time, for live input that has gone quiet. */
  tick(now: number): void {
    for (const entry of this.waiting) entry.tick ??= now;
    while (now - (this.waiting[0]?.tick ?? now) >= GRACE_MS) this.release(0);
  }

  private release(index: number): void {
    for (const { open } of this.waiting.splice(index, 1)) this.close(open);
  }
}
