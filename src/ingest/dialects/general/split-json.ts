import { LIMITS } from "../../../model/limits.js";
import { detach, joinedLines } from "../../../model/text.js";
import type { Entry } from "../../framing/entry.js";
import { bracketsOpened } from "../../framing/extents.js";

/** The longest gap, in log time, between two lines of one JSON document. */
const NEXT_LINE_WAIT_MS = 300;
const JSON_OPENING_LINE = /(?:^|[\s:=])[{[]$/;
/** A line of indented JSON after its first. */
const INNER_LINE = /^(?:\s+(?:["{}[\]]|(?:-?\d[\d.eE+-]*|true|false|null),?$)|[}\]]$)/;

/** Joins indented JSON that a client logs as one entry per line. */
export class SplitJson {
  /** The entry that opened the JSON, with the lines so far. Cleared if another goroutine's lines may be mixed in. */
  private held: Entry | undefined;
  /** The number of open brackets, summed over all unfinished JSON documents. */
  private depth = 0;
  private size = 0;
  private lastTime = 0;

  /** `onSkipped` receives the lines that are not delivered as part of an entry. */
  constructor(
    private readonly deliver: (entry: Entry) => void,
    private readonly onSkipped: (text: string) => void,
  ) {}

  get isOpen(): boolean {
    return this.depth > 0;
  }

  add(entry: Entry): void {
    const { lines, at } = entry;
    if (this.isOpen) this.settle(at.time ?? Number.NEGATIVE_INFINITY);
    const line = lines.length === 1 ? (lines[0] ?? "") : "";
    if (this.isOpen && INNER_LINE.test(line)) {
      this.addInner(line, entry);
      return;
    }
    this.giveUp();
    const opens = (line.endsWith("{") || line.endsWith("[")) && JSON_OPENING_LINE.test(line.slice(-2));
    if (opens && !this.isOpen) {
      this.held = { ...entry, lines: [detach(line)] };
      this.size = 0;
    } else this.deliver(entry);
    if (!opens) return;
    this.depth++;
    this.lastTime = at.time ?? 0;
  }

  /** Abandons the JSON if its next line has not arrived by `time`. */
  settle(time: number): void {
    if (this.lastTime >= time - NEXT_LINE_WAIT_MS) return;
    this.giveUp();
    this.depth = 0;
  }

  private addInner(line: string, { at, endLine }: Entry): void {
    this.depth = Math.max(0, this.depth + bracketsOpened(line));
    this.lastTime = at.time ?? 0;
    this.size += line.length + 1;
    if (this.size > LIMITS.record) this.giveUp();
    const { held } = this;
    if (!held) {
      this.onSkipped(line);
      return;
    }
    held.lines.push(detach(line));
    held.endLine = endLine;
    if (this.isOpen) return;
    this.held = undefined;
    this.deliver(held);
  }

  /** Delivers only the first line, so that the body counts as not logged. */
  private giveUp(): void {
    const { held } = this;
    if (!held) return;
    this.held = undefined;
    this.onSkipped(joinedLines(held.lines));
    this.deliver({ ...held, lines: held.lines.slice(0, 1) });
  }
}
