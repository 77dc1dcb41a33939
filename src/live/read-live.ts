import { Readable } from "node:stream";
import { streamSource } from "../ingest/input/source.js";
import { readLinesAndPlans } from "../ingest/plan/recorded.js";
import { isPlanJson, PREAMBLE } from "../ingest/plan/sniff.js";
import { withoutColour } from "../ingest/wrappers/terminal.js";
import type { Report, Scan } from "../scan/scan.js";
import { consoleClassifier } from "./classifier.js";
import { STARTED_OVER } from "./growing-file.js";
import { BEAT_MS, Pace } from "./pace.js";
import type { ConsoleRelay } from "./relay.js";

/** No more than this is waited for to tell a plan's JSON from a log. */
const LONGEST_START = 4_096;

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Bytes that may be written as a run goes on. */
export interface Feed {
  name: string;
  chunks: AsyncIterable<Buffer>;
}

export interface Watchers {
  /** Is given the console's lines and prompts. */
  relay?: ConsoleRelay;
  /**
   * Gives more text of the same log, once the feed has ended. Each part has been read before the next is asked for, and
   * none of it is relayed.
   */
  sequel?(): AsyncIterable<Chunks>;
  /** A followed file was emptied or replaced after so many lines, and its lines are counted from 1 again. */
  startedOver?(lines: number): void;
  bytes?(chunk: Buffer): void;
  line?(text: string): void;
  /**
   * Called several times a second once the input has proved to be live, with what has gone wrong if anything has, and
   * the time since the log last spoke. The console's lines have no clock, and so do not count.
   */
  beat?(failure: unknown, silentMs?: number): void;
}

/** Reads a feed to its end whatever goes wrong, for Terraform dies if its pipe closes. The first error is kept. */
class LiveReader {
  /** The lines of each file that the feed has left behind. */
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
  private startedOver = false;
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
        if (this.startedOver) this.attempt(() => this.endFile());
        this.startedOver = false;
        this.attempt(() => this.scan?.reader.begin(name));
        await this.readPart(name, input).catch(fail);
        if (!this.startedOver) for await (const _ of this.rest(input));
      } while (this.startedOver);
      this.endRelay();
      for await (const part of this.failure ? [] : (this.watchers.sequel?.() ?? [])) {
        // The last line has been read without its end, which a saved log needs before the next.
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
    this.watchers.startedOver?.(lines);
  }

  /** The rest of one file. Unlike a loop over the feed itself, this does not close it when its consumer gives up. */
  private async *rest(input: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
    for (let next = await input.next(); !next.done; next = await input.next()) {
      const chunk = next.value;
      this.startedOver = chunk === STARTED_OVER;
      if (this.startedOver) return;
      this.attempt(() => this.watchers.bytes?.(chunk));
      this.lastByte = chunk.at(-1) ?? this.lastByte;
      this.midLine = this.lastByte !== 10;
      // By then the chunk's whole lines have been read, so a prompt comes after them.
      if (!this.flushing) setImmediate(() => this.flush());
      this.flushing = true;
      yield chunk;
    }
  }

  private line(text: string): void {
    this.lines++;
    let said: string | undefined;
    try {
      this.watchers.line?.(text);
      said = this.scan && !this.failure ? this.scan.reader.readForConsole(text) : this.classify(text);
    } catch (error) {
      this.failure ??= { error };
      said = this.classify(text);
    }
    this.hasLogged ||= said === undefined;
    this.relay?.line(said ?? text, said !== undefined);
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
    // A short tail is a slice that would keep its chunk alive.
    if (!this.midLine) this.partial = "";
  }

  private beat(): void {
    // A prompt has no line end, and Terraform resets its colours after one.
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

/** Whether a feed's first bytes could still turn out to be the start of a plan's JSON, or of a log. */
function isUndecided(start: Buffer): boolean {
  const text = start.toString().replace(PREAMBLE, "");
  return start.length < LONGEST_START && /^(?:\[command\].*|\s*(?:\{\s*(?:"\w*)?)?)$/.test(text);
}

/** Waits for enough of a feed to tell a plan's JSON from a log, and returns the feed whole. */
async function sniffed({ name, chunks }: Feed): Promise<[whole: Feed, isPlan: boolean]> {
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

/** Scans a feed. An error is thrown only once the feed has ended, and until then the console is still relayed. */
export async function readLive(scan: Scan, feed: Feed, watchers: Watchers = {}): Promise<Report> {
  const [whole, isPlan] = await sniffed(feed);
  if (isPlan) return readPlan(scan, whole, watchers);
  // A plan that cannot be read must not leave the feed unread.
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

/** Reads a feed that will not be scanned, so that its writer can finish and its prompts are still seen. */
export async function drain(feed: Feed, relay: ConsoleRelay | undefined): Promise<void> {
  await new LiveReader(undefined, { relay }).read(feed).catch(() => {});
}
