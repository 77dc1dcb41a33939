import { limitNote } from "../../model/coverage.js";
import type { Emit } from "../../model/event.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { joinedLines } from "../../model/text.js";
import type { Cursor } from "../cursor.js";
import type { Fields } from "../hclog/fields.js";
import { pluginClockAt } from "../hclog/header.js";
import { type Entry, type EntryKind, type Extent, NO_SPLICES, type Splice } from "./entry.js";
import { UnknownExtent } from "./extents.js";
import { hasSdkField, isFieldBlockLine, NO_FIELDS, takeFields } from "./trailing-fields.js";

/** The consumer of a provider's entries. */
export interface Audience<Kind extends EntryKind> {
  kindOf(line: string): Kind | undefined;
  /** Whether the consumer also wants entries of unknown kind. */
  readonly wantsUnknown: boolean;
  read(entry: Entry, kind: Kind | undefined): void;
}

/**
 * How a message's continuation lines arrive: each with a log prefix, without one, or in a paste that has no prefixes at
 * all.
 */
export type Arrival = "prefixed" | "unprefixed" | "pasted";

interface OpenEntry<Kind> {
  kind: Kind | undefined;
  extent: Extent | undefined;
  arrival: Arrival | undefined;
  /**
   * `message`: more lines may follow. `over`: the message is complete for its kind. `fields`: the fields have started,
   * and may continue in multi-line blocks.
   */
  stage: "message" | "over" | "fields";
  lines: string[];
  /** How many lines certainly belong to the entry. The rest belong only if the plugin's `timestamp=` field follows. */
  certainLines: number;
  /** The index of the first line that may hold fields; -1 until a field is seen. */
  fieldsFrom: number;
  size: number;
  at: Moment;
  endLine: number;
  /** The entry exceeded the size limit. The part within the limit was delivered, and the rest is skipped. */
  overLimit: boolean;
}

const MESSAGE_END_COLON = /:(?: [\w@.-]+=|$)/;
const FIELD_BLOCK_START = /^ {2}[\w@.-]{1,200}=$/;
const INSIDE_BODY = /^\s*["{}[\]<|]/;

/** Groups one provider's lines into entries. It handles every framing, and knows nothing about HTTP formats. */
export class Framer<Kind extends EntryKind> {
  /** The lines of the open entry that may lack white space. */
  private splices: Splice[] | undefined;
  private open: OpenEntry<Kind> | undefined;

  /** If `relayed` is false, the provider logs in-process or was pasted, so no `timestamp=` field ends its entries. */
  constructor(
    private readonly consumer: Audience<Kind>,
    private readonly emit: Emit,
    private readonly cursor: Cursor,
    private readonly relayed: boolean,
  ) {}

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  get isKnown(): boolean {
    return this.open?.kind !== undefined;
  }

  get isPasted(): boolean {
    return this.open?.arrival === "pasted";
  }

  /** Whether only the first line of a multi-line message has arrived. */
  get awaitsMore(): boolean {
    const { open } = this;
    return open?.kind !== undefined && !open.arrival && open.extent?.mayEnd === false;
  }

  /** Whether the entry is certain to continue in lines without a prefix. */
  get midEntry(): boolean {
    const { open } = this;
    if (!open?.kind) return false;
    return open.kind.fields
      ? this.relayed
      : open.arrival === "unprefixed" && open.stage === "message" && !open.extent?.mayEnd;
  }

  /**
   * Starts an entry, and returns whether it is of a known kind. `hasHeader` means that the line began with the plugin's
   * own time or level.
   */
  begin(line: string, kind: Kind | undefined, clockAt: number, hasHeader: boolean): boolean {
    if (this.open) this.close();
    if (!kind && !this.consumer.wantsUnknown) return false;
    const at = this.cursor.now();
    const hasFields = !kind?.fields && clockAt < 0 && !this.relayed && hasSdkField(line);
    const extent = clockAt >= 0 ? undefined : kind ? kind.extent?.(line) : new UnknownExtent(line, hasHeader);
    const open: OpenEntry<Kind> = {
      kind,
      extent,
      arrival: undefined,
      stage: hasFields || kind?.fields ? "fields" : extent ? "message" : "over",
      lines: [line],
      certainLines: 1,
      fieldsFrom: hasFields ? 0 : -1,
      size: 0,
      at,
      endLine: at.line,
      overLimit: false,
    };
    this.open = open;
    if (clockAt >= 0) this.closeAtClock(open, clockAt);
    return kind !== undefined;
  }

  /** Adds a line of raw plugin output, or starts an entry with it. `start` is where the plugin header ends. */
  addPrinted(splice: Splice, start: number): void {
    const { line, cuts } = splice;
    // The line may be the entry's last, and then the entry is delivered at once.
    if (cuts.length && this.open && !this.open.overLimit) this.noteSplice(splice);
    if (!start && this.addPrefixed(line)) return;
    this.begin(line.slice(start), this.consumer.kindOf(line.slice(start)), -1, start > 0);
    this.splices = cuts.length ? [splice] : undefined;
  }

  /** Starts an entry at a line without a prefix, if the line opens a multi-line message. */
  beginUnprefixed(line: string, arrival: Arrival): boolean {
    const kind = this.consumer.kindOf(line);
    if (!kind || (arrival === "pasted" && !kind.extent)) return false;
    this.begin(line, kind, pluginClockAt(line), false);
    if (this.open) this.open.arrival = arrival;
    return true;
  }

  /** Adds a line that has a log prefix but no time or level from the plugin. Returns false if it starts a message. */
  addPrefixed(line: string): boolean {
    const { open } = this;
    if (open?.stage !== "message" || (open.arrival && open.arrival !== "prefixed")) return false;
    if (!open.kind && this.consumer.kindOf(line)) return false;
    const fit = open.extent?.fit(line, false);
    if (fit === "foreign") return false;
    open.arrival = "prefixed";
    this.keep(open, line);
    if (fit === "last") this.close();
    return true;
  }

  /** Adds a line without a prefix. False if it may be something else, such as console output. */
  addUnprefixed(line: string): boolean {
    const { open } = this;
    const clockAt = pluginClockAt(line);
    if (open?.arrival === "prefixed") return false;
    if (!open) return this.beginUnprefixed(line, "unprefixed") || clockAt >= 0 || isFieldBlockLine(line);
    if (open.overLimit && !INSIDE_BODY.test(line) && clockAt < 0 && !open.kind?.fields) this.close();
    else if (clockAt >= 0) {
      if (!open.kind && this.beginUnprefixed(line, "unprefixed")) return true;
      this.keep(open, line);
      this.closeAtClock(open, clockAt);
      return true;
    } else if (open.stage === "fields") return this.addToFields(open, line);
    else return this.addToMessage(open, line);
    return false;
  }

  /** Reads a message that arrived in one piece, as in a JSON log. */
  whole(message: string, fields: () => Fields): void {
    this.close();
    const lines = message.split(/\r?\n/);
    const at = this.cursor.now();
    let start = 0;
    let kind = this.consumer.kindOf(lines[0] ?? "");
    let extent = kind?.extent?.(lines[0] ?? "");
    for (let index = 1; index <= lines.length; index++) {
      const line = lines[index];
      const fit = line === undefined ? undefined : extent?.fit(line, false);
      if (fit !== "inside") extent = undefined;
      const next = line === undefined || fit === "inside" || fit === "last" ? undefined : this.consumer.kindOf(line);
      if (line !== undefined && !next) continue;
      if (kind || this.consumer.wantsUnknown)
        this.consumer.read(
          {
            lines: lines.slice(start, index),
            fields: fields(),
            at,
            endLine: at.line,
            cutOff: false,
            splices: NO_SPLICES,
          },
          kind,
        );
      [start, kind, extent] = [index, next, next?.extent?.(line ?? "")];
    }
  }

  /** Called when another entry starts. Closes the open entry, unless it may continue in prefixed lines. */
  interrupt(): void {
    const { open } = this;
    if (open && (open.stage !== "message" || !this.relayed || open.arrival === "unprefixed")) this.close();
  }

  /** Delivers an open entry that has no end marker, if it could be complete. */
  settle(): void {
    const { open } = this;
    if (open && (open.stage === "message" ? open.extent?.mayEnd : open.stage === "over" || !this.relayed)) this.close();
  }

  /** Delivers the open entry at the end of the input. */
  flush(): void {
    const { open } = this;
    this.close(open?.stage === "message" && open.extent?.mayEnd === false && open.arrival !== "pasted");
  }

  close(cutOff = false): void {
    const { open } = this;
    this.open = undefined;
    if (open && !open.overLimit) this.deliver(open, cutOff);
  }

  private noteSplice(splice: Splice): void {
    this.splices ??= [];
    this.splices.push(splice);
  }

  private addToFields(open: OpenEntry<Kind>, line: string): boolean {
    // Up to Terraform 1.5, newlines in a value are not escaped, so only `timestamp=` shows where the fields end.
    const belongs = (this.relayed && open.kind?.fields !== undefined) || isFieldBlockLine(line);
    if (belongs) this.keep(open, line);
    else if (this.relayed) this.keep(open, line, false);
    else this.close();
    return belongs;
  }

  private addToMessage(open: OpenEntry<Kind>, line: string): boolean {
    const isBlock = line.charCodeAt(1) === 32 && open.lines.at(-1)?.includes(":") && FIELD_BLOCK_START.test(line);
    if (isBlock || (!this.relayed && line.includes("=") && hasSdkField(line))) {
      if (!isBlock && !open.kind && this.beginUnprefixed(line, "unprefixed")) return true;
      open.fieldsFrom = open.lines.length - (isBlock ? 1 : 0);
      open.stage = "fields";
      this.keep(open, line);
      return true;
    }
    const arrival = open.arrival ?? "unprefixed";
    const fit = open.kind && open.stage === "message" ? open.extent?.fit(line, arrival === "pasted") : "foreign";
    open.arrival = arrival;
    if (fit !== "foreign") {
      this.keep(open, line);
      if (fit === "last") open.stage = "over";
      return true;
    }
    if (this.beginUnprefixed(line, arrival)) return true;
    if (!open.kind) {
      open.extent?.fit(line, false);
      this.keep(open, line);
    } else if (this.relayed || line === "") {
      open.stage = "over";
      this.keep(open, line, false);
      return line === "" && this.relayed && open.lines.length > 2;
    } else this.close();
    return false;
  }

  private keep(open: OpenEntry<Kind>, line: string, isCertain = true): void {
    if (open.overLimit) return;
    open.size += line.length + 1;
    if (open.size > LIMITS.record || open.lines.length >= LIMITS.recordLines) {
      if (open.kind)
        this.emit({
          type: "note",
          note: limitNote(open.kind.fields ? "an HTTP entry" : "the rest of an HTTP dump", LIMITS.record, open.at),
        });
      this.deliver(open, true);
      open.overLimit = true;
      open.lines = [];
      return;
    }
    open.lines.push(line);
    if (!isCertain) return;
    open.certainLines = open.lines.length;
    open.endLine = this.cursor.line;
  }

  private closeAtClock(open: OpenEntry<Kind>, clockAt: number): void {
    const last = open.lines.length - 1;
    const line = open.lines[last] ?? "";
    if (!open.kind?.fields && open.fieldsFrom < 0) {
      if (line.charCodeAt(clockAt - 2) === 58) open.lines[last] = line.slice(0, clockAt - 2);
      else open.fieldsFrom = hasSdkField(line.slice(0, clockAt)) && line.includes(": ") ? last : 0;
    }
    this.close();
  }

  private deliver({ kind, lines, certainLines, fieldsFrom, at, endLine }: OpenEntry<Kind>, cutOff: boolean): void {
    if (lines.length > certainLines) lines.length = certainLines;
    let fields = NO_FIELDS;
    if (kind?.fields) {
      const text = joinedLines(lines);
      const colon = lines[0]?.search(MESSAGE_END_COLON) ?? -1;
      if (colon >= 0) fields = kind.fields(text.slice(colon + 1));
      lines = [colon < 0 ? text : text.slice(0, colon)];
    } else if (fieldsFrom >= 0) fields = takeFields(lines, fieldsFrom);
    if (fields.size === LIMITS.fields)
      this.emit({ type: "note", note: limitNote("the last fields of an entry", LIMITS.fields, at) });
    this.consumer.read({ lines, fields, at, endLine, cutOff, splices: this.splices ?? NO_SPLICES }, kind);
  }
}
