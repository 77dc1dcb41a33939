import type { Panic } from "../../model/diagnostic.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Sink } from "../sink.js";

const CORE_CRASH = /^!+ (?:TERRAFORM|OPENTOFU) CRASH !+$/;
const PANIC_START = /^(?:panic|PANIC|fatal error): /;
const FRAME_LOCATION = /^\s*(\S{1,1000}\.(?:go|s):\d+)/;
const FUNCTION = /^(?:created by )?(\S{1,1000})\(.{0,2000}\)$|^created by (\S+)/;
const TRACE_FILLER_LINE = /^\s*$|^\[signal |^goroutine \d|^\s*panic: |^runtime stack:/;

/** Collects a Go panic and its stack trace. */
export class PanicReader {
  private panic: Panic | undefined;
  private called: string | undefined;
  private lines = 0;
  /** Whether core's crash banner is being read. An apology comes between the banner and the stack trace. */
  private inBanner = false;

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  begin(text: string, plugin?: string): boolean {
    const crash = text.startsWith("!!!!") && CORE_CRASH.test(text);
    if (crash && this.inBanner) return true;
    if (!crash && !PANIC_START.test(text)) return false;
    if (this.panic && !this.panic.frames.length && !crash) {
      if (this.inBanner) Object.assign(this.panic, { message: detach(text.trim()), isBannerOnly: false });
      return true;
    }
    this.end();
    this.inBanner = crash;
    this.lines = 0;
    const message = crash ? "Terraform itself crashed" : detach(text.slice(0, 4000).trim());
    this.panic = { message, plugin, frames: [], isBannerOnly: crash, at: this.now() };
    return true;
  }

  /** Adds a line to the open stack trace. Returns false if no trace is open or the line ends it. */
  add(text: string): boolean {
    const panic = this.panic;
    if (!panic) return false;
    const line = text.slice(0, 4000);
    const location = FRAME_LOCATION.exec(line)?.[1];
    const called = location ? undefined : FUNCTION.exec(line.trim());
    if (location && this.called) {
      panic.frames.push({ function: this.called, location: detach(location), at: this.now() });
      this.called = undefined;
    } else if (called) this.called = detach(called[1] ?? called[2] ?? "");
    const fits = location || called || TRACE_FILLER_LINE.test(line) || (this.inBanner && !panic.frames.length);
    if (fits && ++this.lines < LIMITS.diagnosticLines) return true;
    this.end();
    return false;
  }

  end(): void {
    const panic = this.panic;
    this.panic = undefined;
    this.inBanner = false;
    // Git and compilers also say "fatal error:", but print no Go trace.
    if (panic && (panic.frames.length || !panic.message.startsWith("fatal"))) this.sink.emit({ type: "panic", panic });
  }
}
