import { Transform, type TransformCallback } from "node:stream";
import { pipeline } from "node:stream/promises";
import split2 from "split2";
import { LIMITS } from "../../model/limits.js";
import type { Source } from "./source.js";
import { openText, refuseBinary, type TextOptions } from "./text.js";

export interface LineOptions extends TextOptions {
  /** Each line without its `\n`; a `\r` before that is left on. */
  onLine: (line: string) => void;
  /** In place of `onLine`, for a line past the limit. */
  onOverlong: () => void;
  /** After each chunk, with the text that has no line end yet, such as a prompt. */
  onPartial?: (text: string) => void;
  signal?: AbortSignal;
}

/** Stands for a line that was dropped; no decoder lets a lone surrogate through. */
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
  // A mapper that returns nothing spares each line its trip through the stream.
  const splitter = split2("\n", (line: string) => void (line === OVERLONG ? onOverlong() : onLine(line)), {
    decodeStrings: false,
  });
  await pipeline(openText(source, options), new WholeLines(source.name, options), splitter.resume(), { signal });
}
