import { Readable } from "node:stream";
import { streamSource } from "../ingest/input/source.js";
import { readLinesAndPlans } from "../ingest/plan/recorded.js";
import { isPlanJson, PREAMBLE } from "../ingest/plan/sniff.js";
import { withoutColour } from "../ingest/wrappers/terminal.js";
import type { Report, Scan } from "../scan/scan.js";
import { consoleClassifier } from "./classifier.js";
import { FILE_RESTARTED } from "./growing-file.js";
import { BEAT_MS, Pace } from "./pace.js";
import type { ConsoleRelay } from "./relay.js";

/** The most bytes to wait for before deciding whether the input is plan JSON or a log. */
const MAX_FEED_SNIFF_BYTES = 4_096;

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** A named stream of bytes that a run may still be writing. */
export interface Feed {
  name: string;
  chunks: AsyncIterable<Buffer>;
}

export interface Watchers {
  /** Receives the console lines and prompts. */
  relay?: ConsoleRelay;
  /**
   * Supplies more text for the same log after the feed has ended. Each part is read completely before the next is
   * requested, and none of it is relayed.
   */
  followUp?(): AsyncIterable<Chunks>;
  /** Called when a followed file is truncated or replaced after `lines` lines. Line numbers then restart at 1. */
  restarted?(lines: number): void;
  bytes?(chunk: Buffer): void;
  line?(text: string): void;
  /**
   * Called several times a second once the input is known to be live, with the first error, if any, and the time since
   * the last log line. Console lines have no timestamps, so they do not count.
   */
  beat?(failure: unknown, silentMs?: number): void;
}

/**
 * Reads a feed to the end despite any error, because Terraform dies if its pipe closes. Then throws the first error.
 */
class LiveReader {
  /** The line count of each earlier file that was truncated or replaced. */
  readonly rotated: number[] = [];
  private readonly pace = new Pace();
  private readonly classify = consoleClassifier();
  private lines = 0;
  private hasLogged = false;
  private loggedAt = 0;
  private partial = "";
  private midLine = false;
  private lastByte = 10;
  private flushing = false;
  private restarted = false;
  private relay: ConsoleRelay | undefined;

  constructor(
    private readonly scan: Scan | undefined,
    private readonly watchers: Watchers,
    private failure?: { error: unknown },
  ) {
    this.relay = watchers.relay;
  }

  async read({ name, chunks }: Feed): Promise<void> {
    const input = chunks[Symbol.asyncIterator]();
    const timer = setInterval(() => this.attempt(() => this.beat()), BEAT_MS);
    const fail = (error: unknown): void => {
      this.failure ??= { error };
    };
    try {
      do {
        if (this.restarted) this.attempt(() => this.endFile());
        this.restarted = false;
        this.attempt(() => this.scan?.reader.begin(name));
        await this.readPart(name, input).catch(fail);
        if (!this.restarted) for await (const _ of this.rest(input));
      } while (this.restarted);
      this.endRelay();
      for await (const part of this.failure ? [] : (this.watchers.followUp?.() ?? [])) {
        // The last line had no newline, and a saved log needs one before the next part.
        if (this.lastByte !== 10) this.watchers.bytes?.(Buffer.from("\n"));
        this.lastByte = 10;
        await this.readPart(name, Readable.from(part)[Symbol.asyncIterator]());
        this.midLine = false;
      }
    } finally {
      clearInterval(timer);
      this.endRelay();
    }
    if (this.failure) throw this.failure.error;
  }

  private endRelay(): void {
    this.midLine = false;
    this.attempt(() => this.relay?.end());
    this.relay = undefined;
  }

  private async readPart(name: string, input: AsyncIterator<Buffer>): Promise<void> {
    const { scan } = this;
    await readLinesAndPlans(
      { name, open: () => Readable.from(this.rest(input), { highWaterMark: 1 }) },
      {
        onLine: (line) => this.line(line),
        onOverlong: () => this.overlong(),
        onPartial: (text) => {
          this.partial = text;
        },
        onCut: () => scan?.cutOff(),
        onPlan: async (lines) => scan?.loadRecordedPlan(lines, { file: name, line: scan.reader.line }),
      },
    );
  }

  private endFile(): void {
    this.scan?.reader.end();
    const lines = this.scan?.reader.line ?? 0;
    this.rotated.push(lines);
    this.watchers.restarted?.(lines);
  }

  /** Yields the rest of the current file. Unlike a `for await` loop, leaves the feed open if the consumer stops. */
  private async *rest(input: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
    for (let next = await input.next(); !next.done; next = await input.next()) {
      const chunk = next.value;
      this.restarted = chunk === FILE_RESTARTED;
      if (this.restarted) return;
      this.attempt(() => this.watchers.bytes?.(chunk));
      this.lastByte = chunk.at(-1) ?? this.lastByte;
      this.midLine = this.lastByte !== 10;
      // The flush runs after the chunk's complete lines have been read, so a prompt is printed after them.
      if (!this.flushing) setImmediate(() => this.flush());
      this.flushing = true;
      yield chunk;
    }
  }

  private line(text: string): void {
    this.lines++;
    let consoleText: string | undefined;
    try {
      this.watchers.line?.(text);
      consoleText = this.scan && !this.failure ? this.scan.reader.readForConsole(text) : this.classify(text);
    } catch (error) {
      this.failure ??= { error };
      consoleText = this.classify(text);
    }
    this.hasLogged ||= consoleText === undefined;
    this.relay?.line(consoleText ?? text, consoleText !== undefined);
  }

  private overlong(): void {
    this.watchers.line?.("");
    this.attempt(() => this.scan?.reader.skip());
  }

  private flush(): void {
    this.flushing = false;
    this.attempt(() => {
      if (this.midLine) this.relay?.partial(this.partial);
      this.relay?.flush();
    });
    // The partial line is a string slice that would keep its whole chunk in memory.
    if (!this.midLine) this.partial = "";
  }

  private beat(): void {
    // A prompt does not end in a newline, and Terraform prints a colour reset after it.
    const open = this.midLine ? withoutColour(this.partial.slice(0, 200)) : "";
    const midLine = open !== "" && !open.includes("Enter a value:");
    const wentQuiet = this.pace.beat(this.lines, midLine);
    if (this.hasLogged) this.loggedAt = performance.now();
    this.hasLogged = false;
    if (!this.pace.isLive) return;
    if (!this.failure) this.scan?.reader.deliver();
    if (!this.failure && !midLine) {
      if (wentQuiet) this.scan?.reader.idle();
      this.scan?.tick(performance.now());
    }
    this.watchers.beat?.(this.failure?.error, performance.now() - this.loggedAt);
  }

  private attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.failure ??= { error };
    }
  }
}

/** Whether a feed's first bytes could still be the start of either plan JSON or a log. */
function isUndecided(start: Buffer): boolean {
  const text = start.toString().replace(PREAMBLE, "");
  return start.length < MAX_FEED_SNIFF_BYTES && /^(?:\[command\].*|\s*(?:\{\s*(?:"\w*)?)?)$/.test(text);
}

/** Reads enough of a feed to distinguish plan JSON from a log. The returned feed still includes those bytes. */
async function sniffFeed({ name, chunks }: Feed): Promise<[whole: Feed, isPlan: boolean]> {
  const input = chunks[Symbol.asyncIterator]();
  let start: Buffer = Buffer.alloc(0);
  while (isUndecided(start)) {
    const next = await input.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    if (start.length) yield start;
    for (let next = await input.next(); !next.done; next = await input.next()) yield next.value;
  }
  const [isPlan] = await isPlanJson(streamSource(Readable.from([start])));
  return [{ name, chunks: whole() }, isPlan];
}

async function readPlan(scan: Scan, { name, chunks }: Feed, { bytes }: Watchers): Promise<Report> {
  const input = chunks[Symbol.asyncIterator]();
  async function* rest(): AsyncGenerator<Buffer> {
    for (let next = await input.next(); !next.done; next = await input.next()) {
      bytes?.(next.value);
      yield next.value;
    }
  }
  try {
    return await scan.read([streamSource(Readable.from(rest()), name)]);
  } finally {
    for await (const _ of rest());
  }
}

/** Scans a feed. After an error, keeps relaying the console output, and throws only once the feed has ended. */
export async function readLive(scan: Scan, feed: Feed, watchers: Watchers = {}): Promise<Report> {
  const [whole, isPlan] = await sniffFeed(feed);
  if (isPlan) return readPlan(scan, whole, watchers);
  // Read the feed to the end even if the plan cannot be loaded.
  await scan.loadPlans().catch((error: unknown) => new LiveReader(scan, watchers, { error }).read(whole));
  return scan.read(async () => {
    const live = new LiveReader(scan, watchers);
    await live.read(whole);
    const { reader } = scan;
    reader.end();
    return {
      file: feed.name,
      lines: reader.line,
      recognised: reader.recognised,
      truncated: false,
      rotated: live.rotated,
    };
  });
}

/** Reads a feed without scanning it, so that its writer can finish and its prompts are still shown. */
export async function drain(feed: Feed, relay: ConsoleRelay | undefined): Promise<void> {
  await new LiveReader(undefined, { relay }).read(feed).catch(() => {});
}
