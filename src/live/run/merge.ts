import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import { readProgress } from "../../ingest/terraform/progress.js";
import { withoutColour } from "../../ingest/wrappers/terminal.js";
import { LIMITS } from "../../model/limits.js";
import { type GrowingFile, POLL_MS } from "../growing-file.js";

/** Logged once the plan has been printed and approved. */
const APPLY_BEGINS = "apply calling Apply";
const NEWLINE = Buffer.from("\n");

/** Under `-json`: a change starts, or the apply is summed up. A data source is read before the plan is printed. */
const APPLYING_EVENT = /"action":"(?!read)\w+"[^{}]*\},"type":"apply_start"|"operation":"(?:apply|destroy)"/;

/** Whether a line of the console comes after the plan. An apply without changes has only its last line. */
function followsPlan(line: string): boolean {
  if (line.startsWith("{")) return APPLYING_EVENT.test(line);
  const [event] = readProgress(withoutColour(line), () => ({ file: "", line: 0 })) ?? [];
  return event?.type === "run-end" || (event?.type === "apply-start" && event.action !== "Read");
}

export interface RunListener {
  /** Gets the console's text as soon as it is seen, and returns it as it is to be scanned. */
  console(text: string): string;
  /** Gets the log file's whole lines. */
  log?(lines: Buffer): void;
}

/** Joins a run's log file and its console into one stream of whole lines, in the order that `2>&1` would give. */
export class Merger {
  private readonly decoder = new StringDecoder("utf8");
  private said = "";
  private unfinished: Buffer[] = [];
  private unfinishedSize = 0;

  constructor(
    private readonly log: GrowingFile,
    private readonly console: GrowingFile | undefined,
    private readonly listener: RunListener,
  ) {}

  async *until(ended: AbortSignal, caughtUp: (isLast: boolean) => void): AsyncGenerator<Buffer> {
    try {
      for (let isLast = false; !isLast; await sleep(POLL_MS)) {
        isLast = ended.aborted;
        // The console is read first and given last, so that none of its lines precedes the entries that led to it.
        await this.listen();
        for await (const chunk of this.log.fresh()) yield* this.entries(chunk);
        caughtUp(isLast);
        if (!this.unfinishedSize) yield* this.say(this.said.lastIndexOf("\n") + 1);
      }
      if (this.unfinishedSize) yield* this.entries(NEWLINE);
      yield* this.say(this.said.length);
    } finally {
      await Promise.all([this.log.close(), this.console?.close()]);
    }
  }

  private async listen(): Promise<void> {
    let text = "";
    for await (const chunk of this.console?.fresh() ?? []) text += this.decoder.write(chunk);
    if (text) this.said += this.listener.console(text);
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
    // The changes are held back until the plan that they carry out has been read.
    if (begins >= 0) {
      await this.listen();
      yield* this.say(this.endOfPlan());
    }
    yield lines.subarray(held);
  }

  private endOfPlan(): number {
    let start = 0;
    for (let end = this.said.indexOf("\n"); end >= 0; end = this.said.indexOf("\n", start)) {
      if (followsPlan(this.said.slice(start, end))) break;
      start = end + 1;
    }
    return start;
  }

  private *say(length: number): Generator<Buffer> {
    const text = this.said.slice(0, length);
    this.said = this.said.slice(length);
    if (text) yield Buffer.from(text);
  }
}
