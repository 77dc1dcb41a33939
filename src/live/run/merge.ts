import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import { readProgress } from "../../ingest/terraform/progress.js";
import { withoutColour } from "../../ingest/wrappers/terminal.js";
import { LIMITS } from "../../model/limits.js";
import { FILE_POLL_MS, type GrowingFile } from "../growing-file.js";

/** Logged once the plan has been printed and approved. */
const APPLY_BEGINS = "apply calling Apply";
const NEWLINE = Buffer.from("\n");

/**
 * Matches the `-json` events for the start of a change and for the apply's summary. Reads are excluded, because data
 * sources are read before the plan is printed.
 */
const APPLYING_EVENT = /"action":"(?!read)\w+"[^{}]*\},"type":"apply_start"|"operation":"(?:apply|destroy)"/;

/** Whether a console line comes after the plan. An apply without changes prints only its summary line there. */
function followsPlan(line: string): boolean {
  if (line.startsWith("{")) return APPLYING_EVENT.test(line);
  const [event] = readProgress(withoutColour(line), () => ({ file: "", line: 0 })) ?? [];
  return event?.type === "run-end" || (event?.type === "apply-start" && event.action !== "Read");
}

export interface RunListener {
  /** Receives console text as soon as it is read, and returns the text to scan. */
  console(text: string): string;
  /** Receives complete lines of the log file. */
  log?(lines: Buffer): void;
}

/**
 * Merges a run's log file and console output into one stream of complete lines, in the order that `2>&1` would give.
 */
export class Merger {
  private readonly decoder = new StringDecoder("utf8");
  private pendingConsole = "";
  private unfinished: Buffer[] = [];
  private unfinishedSize = 0;

  constructor(
    private readonly log: GrowingFile,
    private readonly console: GrowingFile | undefined,
    private readonly listener: RunListener,
  ) {}

  async *until(ended: AbortSignal, caughtUp: (isLast: boolean) => void): AsyncGenerator<Buffer> {
    try {
      for (let isLast = false; !isLast; await sleep(FILE_POLL_MS)) {
        isLast = ended.aborted;
        // Read the console first but yield it last, so that no console line precedes the log entries that caused it.
        await this.readConsole();
        for await (const chunk of this.log.readNew()) yield* this.entries(chunk);
        caughtUp(isLast);
        if (!this.unfinishedSize) yield* this.takeConsole(this.pendingConsole.lastIndexOf("\n") + 1);
      }
      if (this.unfinishedSize) yield* this.entries(NEWLINE);
      yield* this.takeConsole(this.pendingConsole.length);
    } finally {
      await Promise.all([this.log.close(), this.console?.close()]);
    }
  }

  private async readConsole(): Promise<void> {
    let text = "";
    for await (const chunk of this.console?.readNew() ?? []) text += this.decoder.write(chunk);
    if (text) this.pendingConsole += this.listener.console(text);
  }

  private async *entries(chunk: Buffer): AsyncGenerator<Buffer> {
    const end = this.unfinishedSize > LIMITS.line ? chunk.length : chunk.lastIndexOf(10) + 1;
    const lines = end ? Buffer.concat([...this.unfinished.splice(0), chunk.subarray(0, end)]) : undefined;
    this.unfinished.push(chunk.subarray(end));
    this.unfinishedSize = chunk.length - end + (end ? 0 : this.unfinishedSize);
    if (!lines) return;
    this.listener.log?.(lines);
    const begins = lines.indexOf(APPLY_BEGINS);
    const held = begins < 0 ? 0 : lines.lastIndexOf(10, begins) + 1;
    if (held) yield lines.subarray(0, held);
    // Yield the plan from the console before the log entries that apply it.
    if (begins >= 0) {
      await this.readConsole();
      yield* this.takeConsole(this.endOfPlan());
    }
    yield lines.subarray(held);
  }

  private endOfPlan(): number {
    let start = 0;
    for (let end = this.pendingConsole.indexOf("\n"); end >= 0; end = this.pendingConsole.indexOf("\n", start)) {
      if (followsPlan(this.pendingConsole.slice(start, end))) break;
      start = end + 1;
    }
    return start;
  }

  private *takeConsole(length: number): Generator<Buffer> {
    const text = this.pendingConsole.slice(0, length);
    this.pendingConsole = this.pendingConsole.slice(length);
    if (text) yield Buffer.from(text);
  }
}
