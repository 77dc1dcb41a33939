import { parseWholeJson } from "../../api/body/json.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { isJsonObject, type JsonObject, textOf } from "../../model/value.js";

/** Collects a gRPC record that was pretty-printed and pasted into prose. */
export class PastedRecord {
  private open: { lines: string[]; indent: string; size: number; at: Moment } | undefined;

  constructor(
    private readonly now: () => Moment,
    private readonly deliver: (record: JsonObject, at: Moment) => void,
  ) {}

  /** True if the line ends a record, which has then been delivered. Other lines may be anything else as well. */
  add(text: string): boolean {
    const open = this.open;
    if (open && text.trimEnd() === `${open.indent}}`) {
      this.open = undefined;
      const record = parseWholeJson(`{${open.lines.join("\n")}}`);
      const isCall = isJsonObject(record) && textOf(record.method).startsWith("/pulumirpc.");
      if (isCall) this.deliver(record, open.at);
      return isCall;
    }
    if (
      open &&
      open.size < LIMITS.record &&
      open.lines.length < LIMITS.recordLines &&
      /^\s*["[\]{}\dtfn-]/.test(text)
    ) {
      open.lines.push(detach(text));
      open.size += text.length;
    } else {
      const indent = /^(\s{0,40})\{\s*$/.exec(text)?.[1];
      this.open = indent === undefined ? undefined : { lines: [], indent, size: 0, at: this.now() };
    }
    return false;
  }
}
