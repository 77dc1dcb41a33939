import type { Body } from "../model/exchange.js";
import { detach } from "../model/text.js";

/** The states of one object that a run read, each with the first line that showed it. */
interface ObjectReadHistory {
  lines: Map<string, number>;
  writes: number;
}

/** A resource's reads arrive together with its writes, so an object with no write after this many others is dropped. */
const UNWRITTEN_OBJECTS = 256;
/** A write leads to only a few states. The limit applies to an object that changes with every poll. */
const STATES = { atLeast: 16, eachWrite: 4 };

/**
 * Records the states that a run read of each object that it wrote to. It ignores which resource made a read, because
 * logs often do not show that.
 */
export class Readings {
  private readonly written = new Map<string, ObjectReadHistory>();
  private readonly unwritten = new Map<string, ObjectReadHistory>();

  read(object: string, { text }: Body, line: number): void {
    let history = this.written.get(object) ?? this.unwritten.get(object);
    if (!history) {
      history = { lines: new Map(), writes: 0 };
      this.unwritten.set(object, history);
      if (this.unwritten.size > UNWRITTEN_OBJECTS) this.unwritten.delete(this.unwritten.keys().next().value ?? "");
    }
    const { lines, writes } = history;
    const first = lines.get(text);
    if (first !== undefined) lines.set(text, Math.min(first, line));
    else if (lines.size < STATES.atLeast + STATES.eachWrite * writes) lines.set(detach(text), line);
  }

  wrote(object: string): void {
    const history = this.written.get(object) ?? this.unwritten.get(object) ?? { lines: new Map(), writes: 0 };
    history.writes++;
    this.unwritten.delete(object);
    this.written.set(object, history);
  }

  /** The newest state that had been read by this line. */
  before(object: string, line: number): Body | undefined {
    let [newest, newestLine] = ["", 0];
    for (const [text, at] of this.written.get(object)?.lines ?? [])
      if (at < line && at > newestLine) [newest, newestLine] = [text, at];
    return newest ? { text: newest, state: "whole" } : undefined;
  }
}
