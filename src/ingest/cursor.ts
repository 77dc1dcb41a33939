import type { Moment } from "../model/position.js";
import { timeOf } from "./hclog/header.js";

/** The current input position, shared by all readers of one unit. */
export class Cursor {
  file = "";
  line = 0;
  /** Text that starts with the current entry's timestamp; empty for console output. Parsed only on demand. */
  stamp = "";

  readonly now = (): Moment => ({
    file: this.file,
    line: this.line,
    time: this.stamp ? timeOf(this.stamp) : undefined,
  });

  /** Like `now`, but without a time: console output has none, even when it lands inside a log entry. */
  readonly here = (): Moment => ({ file: this.file, line: this.line, time: undefined });
}
