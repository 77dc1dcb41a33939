import type { Moment } from "../model/position.js";
import { timeOf } from "./hclog/header.js";

/** Where a unit's readers are in the input. */
export class Cursor {
  file = "";
  line = 0;
  /** The text that starts with the current entry's time; empty on the console. It is parsed only when asked for. */
  stamp = "";

  readonly now = (): Moment => ({
    file: this.file,
    line: this.line,
    time: this.stamp ? timeOf(this.stamp) : undefined,
  });

  /** The same for console output, which has no time even when it falls inside an entry. */
  readonly here = (): Moment => ({ file: this.file, line: this.line, time: undefined });
}
