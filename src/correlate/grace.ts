import type { OpenOperation } from "./open-operation.js";

/** A provider's lines reach the log late, so an operation is judged only this long after its end. */
const GRACE_MS = 500;
/** One whose last request is still unanswered waits up to this long. */
const LONGEST_GRACE_MS = 5_000;
/** Where the log has no clock, an operation is judged once this many others have ended. */
const MOST_WAITING = 256;

interface Waiting {
  open: OpenOperation;
  /** When it ended by the log's clock and by the wall's, once each has been read. */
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
    if (this.waiting.push({ open, time, tick: undefined }) > MOST_WAITING) this.release(0);
  }

  /** Moves the log's clock. It may go back, when runs are appended or midnight passes. */
  advance(time: number): void {
    const { waiting } = this;
    // A console line has no time, so the first entry after it dates it.
    for (let at = waiting.length - 1, last = waiting[at]; last && last.time === undefined; last = waiting[--at])
      last.time = time;
    for (let at = 0, next = waiting[0]; next; next = waiting[at]) {
      const waited = Math.abs(time - (next.time ?? time));
      if (waited <= GRACE_MS) return;
      if (waited > LONGEST_GRACE_MS || !this.awaitsResponse(next.open)) this.release(at);
      else at++;
    }
  }

  /** The same by the wall's clock, for live input that has gone quiet. */
  tick(now: number): void {
    for (const entry of this.waiting) entry.tick ??= now;
    while (now - (this.waiting[0]?.tick ?? now) >= GRACE_MS) this.release(0);
  }

  private release(index: number): void {
    for (const { open } of this.waiting.splice(index, 1)) this.close(open);
  }
}
