import { Transform, type TransformCallback } from "node:stream";
import { pipeline } from "node:stream/promises";
import split2 from "split2";
import { LIMITS } from "../../model/limits.js";
import type { Source } from "./source.js";
import { openText, refuseBinary, type TextOptions } from "./text.js";

export interface LineOptions extends TextOptions {
  /** Called with each line, without its `\n`. A preceding `\r` is kept. */
  onLine: (line: string) => void;
  /** Called instead of `onLine` for a line that exceeds the length limit. */
  onOverlong: () => void;
  /** Called after each chunk with any text that has no line end yet, such as a prompt. */
  onPartial?: (text: string) => void;
  signal?: AbortSignal;
}

/** Placeholder for a dropped line. It cannot occur in the input, because no decoder outputs a lone surrogate. */
const OVERLONG = "\ud800";

/** Passes on whole lines only, because split2 takes quadratic time over a line that comes in many chunks. */
class WholeLines extends Transform {
  private tail = "";
  private overlong = false;
  private started = false;

  constructor(
    private readonly name: string,
    private readonly options: LineOptions,
  ) {
    super({ objectMode: true, highWaterMark: 1 });
  }

  override _transform(text: string, _encoding: string, done: TransformCallback): void {
    try {
      if (!this.started) refuseBinary(this.name, text, "a log");
    } catch (error) {
      done(error as Error);
      return;
    }
    this.started = true;
    const first = text.indexOf("\n");
    const last = text.lastIndexOf("\n");
    this.extend(first < 0 ? text : text.slice(0, first));
    if (first >= 0) {
      this.endLine();
      if (last > first) this.push(text.slice(first + 1, last + 1));
      this.extend(text.slice(last + 1));
    }
    if (this.tail) this.options.onPartial?.(this.tail);
    done();
  }

  override _flush(done: TransformCallback): void {
    if (this.tail || this.overlong) this.endLine();
    done();
  }

  private extend(text: string): void {
    this.overlong ||= this.tail.length + text.length > LIMITS.line;
    this.tail = this.overlong ? "" : this.tail + text;
  }

  private endLine(): void {
    this.push(`${this.overlong ? OVERLONG : this.tail}\n`);
    this.tail = "";
    this.overlong = false;
  }
}

/** Reads a source to its end, a line at a time. */
export async function readLines(source: Source, options: LineOptions): Promise<void> {
  const { onLine, onOverlong, signal } = options;
  // The mapper returns undefined, which avoids the cost of pushing each line through the stream.
  const splitter = split2("\n", (line: string) => void (line === OVERLONG ? onOverlong() : onLine(line)), {
    decodeStrings: false,
  });
  await pipeline(openText(source, options), new WholeLines(source.name, options), splitter.resume(), { signal });
}
