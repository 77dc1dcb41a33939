import { parseWholeJson } from "../api/body/json.js";
import { LIMITS } from "../model/limits.js";
import type { Moment } from "../model/position.js";
import { detach } from "../model/text.js";
import { isJsonObject, type JsonObject, textOf } from "../model/value.js";

const RECORD_OPENING = /^(\s{0,40})\[?\{\s*$/;
/** What may follow a record's closing brace in an array. */
const RECORD_CLOSING = /^\}(?:[,\]]|, ?\{)?$/;

function isKnownRecord(record: JsonObject): boolean {
  return textOf(record.method).startsWith("/pulumirpc.") || ("@level" in record && "@message" in record);
}

/** Collects a pretty-printed record, alone or in an array, from a JSON log, `-json` output or Pulumi's gRPC log. */
export class PastedRecord {
  private open: { lines: string[]; indent: string; size: number; at: Moment } | undefined;

  constructor(
    private readonly now: () => Moment,
    private readonly deliver: (record: JsonObject, at: Moment) => void,
  ) {}

  /** Returns true if the line completed a record, which is then delivered. Other readers may still use other lines. */
  add(text: string): boolean {
    const open = this.open;
    if (open && text.startsWith(open.indent) && RECORD_CLOSING.test(text.slice(open.indent.length))) {
      this.open = text.endsWith("{") ? { ...open, lines: [], size: 0, at: this.now() } : undefined;
      const record = parseWholeJson(`{${open.lines.join("\n")}}`);
      const isRecord = isJsonObject(record) && isKnownRecord(record);
      if (isRecord) this.deliver(record, open.at);
      return isRecord;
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
      const indent = RECORD_OPENING.exec(text)?.[1];
      this.open = indent === undefined ? undefined : { lines: [], indent, size: 0, at: this.now() };
    }
    return false;
  }
}
