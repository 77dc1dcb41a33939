import { Readable } from "node:stream";
import { readLines } from "../ingest/input/lines.js";
import { withoutColour } from "../ingest/wrappers/terminal.js";
import type { Report, Scan } from "../scan/scan.js";
import { consoleClassifier } from "./classifier.js";
import { BEAT_MS, Pace } from "./pace.js";
import type { ConsoleRelay } from "./relay.js";

/** Bytes that may be written as a run goes on. */
export interface Feed {
  name: string;
  chunks: AsyncIterable<Buffer>;
}

export interface Watchers {
  /** Is given the console's lines and prompts. */
  relay?: ConsoleRelay;
  /** Runs before the first line is read, to load plans. */
  prepare?(): Promise<void>;
  bytes?(chunk: Buffer): void;
  line?(text: string): void;
  /** Called several times a second once the input has proved to be live, with what has gone wrong if anything has. */
  beat?(failure: unknown): void;
}

/** Reads a feed to its end whatever goes wrong, for Terraform dies if its pipe closes. The first error is kept. */
class LiveReader {
  private failure: { error: unknown } | undefined;
  private readonly pace = new Pace();
  private readonly classify = consoleClassifier();
  private lines = 0;
  private partial = "";
  private midLine = false;
  private flushing = false;

  constructor(
    private readonly scan: Scan | undefined,
    private readonly watchers: Watchers,
  ) {}

  async read({ name, chunks }: Feed): Promise<void> {
    const input = chunks[Symbol.asyncIterator]();
    const timer = setInterval(() => this.attempt(() => this.beat()), BEAT_MS);
    const fail = (error: unknown): void => {
      this.failure ??= { error };
    };
    try {
      await this.watchers.prepare?.().catch(fail);
      this.scan?.reader.begin(name);
      await readLines(
        { name, open: () => Readable.from(this.rest(input), { highWaterMark: 1 }) },
        {
          onLine: (line) => this.line(line),
          onOverlong: () => this.overlong(),
          onPartial: (text) => {
            this.partial = text;
          },
          onCut: () => this.scan?.cutOff(),
        },
      ).catch(fail);
      for await (const _ of this.rest(input));
    } finally {
      clearInterval(timer);
      this.midLine = false;
      this.flush();
    }
    if (this.failure) throw this.failure.error;
  }

  /** Unlike a loop over the feed itself, this does not close it when its consumer gives up. */
  private async *rest(input: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
    for (let next = await input.next(); !next.done; next = await input.next()) {
      const chunk = next.value;
      this.attempt(() => this.watchers.bytes?.(chunk));
      this.midLine = chunk.at(-1) !== 10;
      // By then the chunk's whole lines have been read, so a prompt comes after them.
      if (!this.flushing) setImmediate(() => this.flush());
      this.flushing = true;
      yield chunk;
    }
  }

  private line(text: string): void {
    this.lines++;
    let isConsole = false;
    try {
      this.watchers.line?.(text);
      isConsole = this.scan && !this.failure ? this.scan.reader.read(text) : this.classify(text);
    } catch (error) {
      this.failure ??= { error };
      isConsole = this.classify(text);
    }
    this.watchers.relay?.line(text, isConsole);
  }

  private overlong(): void {
    this.watchers.line?.("");
    this.attempt(() => this.scan?.reader.skip());
  }

  private flush(): void {
    this.flushing = false;
    this.attempt(() => {
      if (this.midLine) this.watchers.relay?.partial(this.partial);
      this.watchers.relay?.flush();
    });
    // A short tail is a slice that would keep its chunk alive.
    if (!this.midLine) this.partial = "";
  }

  private beat(): void {
    // A prompt has no line end, and Terraform resets its colours after one.
    const open = this.midLine ? withoutColour(this.partial.slice(0, 200)) : "";
    const midLine = open !== "" && !open.includes("Enter a value:");
    const wentQuiet = this.pace.beat(this.lines, midLine);
    if (!this.pace.isLive) return;
    if (!this.failure && !midLine) {
      if (wentQuiet) this.scan?.reader.idle();
      this.scan?.tick(performance.now());
    }
    this.watchers.beat?.(this.failure?.error);
  }

  private attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.failure ??= { error };
    }
  }
}

/** Scans a feed. An error is thrown only once the feed has ended, and until then the console is still relayed. */
export async function readLive(scan: Scan, feed: Feed, watchers: Watchers = {}): Promise<Report> {
  await new LiveReader(scan, watchers).read(feed);
  scan.endFile(feed.name);
  return scan.finish();
}

/** Reads a feed that will not be scanned, so that its writer can finish and its prompts are still seen. */
export async function drain(feed: Feed, relay: ConsoleRelay | undefined): Promise<void> {
  await new LiveReader(undefined, { relay }).read(feed).catch(() => {});
}
