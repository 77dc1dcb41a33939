import { limitNote } from "../model/coverage.js";
import { LIMITS } from "../model/limits.js";
import type { Moment } from "../model/position.js";
import { detach, joinedLines } from "../model/text.js";
import { isJsonObject, type JsonObject, stringify, stringOf } from "../model/value.js";
import { parseWholeJson } from "./body/json.js";
import { fieldParser } from "./hclog/fields.js";
import { afterInnerHeader, pluginClockAt } from "./hclog/header.js";
import { Pieces } from "./hclog/pieces.js";
import { DumpReader } from "./http/dump.js";
import { parseHttpFields, readStructured, STRUCTURED_DIALECTS, type StructuredDialect } from "./http/structured.js";
import type { Sink } from "./sink.js";
import { PanicReader } from "./terraform/panic.js";
import { failure } from "./terraform/progress.js";

const ANNOUNCEMENT = /^(?:Updating|Deleting|Creating new) ([A-Z]\w+)(?: "([^"]{1,500})")?/;
const ERROR_DIAGNOSTIC = "Response contains error diagnostic";
const parseDiagnosticFields = fieldParser("diagnostic_");
const ANNOUNCED_NAME = /"name":"([^"]{1,500})"/g;
/** The fields that hclog puts after the last line of a message. */
const TRAILING_FIELDS = /(?:^|: )(?:timestamp|@caller|@module|tf_\w{1,40})=/;
const FIELD_BLOCK = /^ {2}(?:\||[\w@.-]{1,200}=$| [\w@.-]{1,200}=)/;

/** Whether a line is part of the blocks in which hclog writes values that span lines. */
export function isFieldBlockLine(text: string): boolean {
  return FIELD_BLOCK.test(text);
}

function withoutFields(text: string, clockAt: number): string {
  if (clockAt < 0) return text;
  return text.slice(0, text.startsWith(": ", clockAt - 2) ? clockAt - 2 : Math.max(0, text.search(TRAILING_FIELDS)));
}

const STRUCTURED_START = new RegExp(`^(?:${STRUCTURED_DIALECTS.map(({ message }) => message).join("|")})`);

function dialectOf(message: string): StructuredDialect | undefined {
  if (!STRUCTURED_START.test(message)) return undefined;
  return STRUCTURED_DIALECTS.find((dialect) => message.startsWith(dialect.message));
}

interface StructuredEntry {
  dialect: StructuredDialect;
  lines: string[];
  size: number;
  /** It was logged in-process, as under `go test`, so no `timestamp=` will end it. */
  direct: boolean;
  at: Moment;
  endLine: number;
}

/** Reads what one provider logs: HTTP in every dialect, announcements of writes, and panics. */
export class PluginReader {
  private readonly pieces = new Pieces();
  readonly dumps: DumpReader;
  /** The last entry has not shown its end, so lines without a prefix may be part of it. */
  unfinished = false;
  private readonly panics: PanicReader;
  private structured: StructuredEntry | undefined;

  constructor(
    private readonly binary: string,
    private readonly provider: string,
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {
    this.dumps = new DumpReader(provider, sink, now);
    this.panics = new PanicReader(sink, now);
  }

  /** Reads a message that Terraform relayed, which may be one piece of a long line. */
  relayed(piece: string, line: number): void {
    const message = this.pieces.join(piece);
    if (message !== undefined && !this.unparsed(message, line)) this.entry(message, line);
  }

  /** Reads the first line of an entry's message. */
  entry(message: string, line: number, direct = false): void {
    const clockAt = pluginClockAt(message);
    this.unfinished = clockAt < 0;
    const innerStart = afterInnerHeader(message);
    const isPlain = !innerStart && clockAt < 0;
    const dialect = dialectOf(message);
    if (isPlain && !dialect && (this.dumps.add(message, "entry", line) || this.panics.add(message))) return;
    this.dumps.end();
    if (dialect) {
      const fields = message.slice(dialect.message.length + 1);
      this.structured = { dialect, lines: [fields], size: 0, direct, at: this.now(), endLine: line };
      if (clockAt >= 0) this.endEntry();
      return;
    }
    if (message.startsWith(ERROR_DIAGNOSTIC)) this.failed(parseDiagnosticFields(message).get("diagnostic_summary"));
    // A message with fields of its own is some logger's, and none of what follows.
    if (clockAt > 0 && message.charCodeAt(clockAt - 2) !== 58) return;
    const text = withoutFields(message, clockAt).slice(innerStart);
    if (this.dumps.begin(text, "entry")) {
      if (clockAt >= 0) this.dumps.end();
    } else if (!this.panics.begin(text, this.binary)) this.announce(text);
  }

  /** Reads a line without a prefix that follows one of its entries. False if it is no part of that entry. */
  continuation(text: string, line: number): boolean {
    const clockAt = pluginClockAt(text);
    const structured = this.structured;
    if (structured) {
      if (structured.direct && !isFieldBlockLine(text)) {
        this.endEntry();
        return false;
      }
      this.extend(structured, text, line);
    } else if (this.dumps.framing === "entry") return false;
    else {
      const content = withoutFields(text, clockAt);
      if (!this.dumps.add(content, "continuation", line) && !this.dumps.begin(content, "continuation")) {
        if (clockAt >= 0) this.unfinished = false;
        return clockAt >= 0 || isFieldBlockLine(text);
      }
    }
    if (clockAt >= 0) {
      this.endEntry();
      this.dumps.end();
    }
    return true;
  }

  /** Reads an entry of a JSON log, whose fields are already apart from its message. */
  record(record: JsonObject, line: number): void {
    const message = this.pieces.join(stringOf(record["@message"]) ?? "");
    if (message === undefined || this.unparsed(message, line)) return;
    const dialect = dialectOf(message);
    if (dialect) {
      const fields = new Map(Object.entries(record).map(([key, value]) => [key, stringOf(value) ?? stringify(value)]));
      this.sink.emit(readStructured(dialect, fields, this.provider, this.now(), line));
      return;
    }
    if (message === ERROR_DIAGNOSTIC) {
      this.failed(stringOf(record.diagnostic_summary));
      return;
    }
    const [first = "", ...rest] = message.split(/\r?\n/);
    this.entry(first, line);
    for (const text of rest) this.continuation(text, line);
    if (rest.length) this.dumps.end();
    this.unfinished = false;
  }

  /** Whether its entry is certain to go on, so that only a known console form can be something else. */
  get midEntry(): boolean {
    return (this.structured !== undefined && !this.structured.direct) || this.dumps.framing === "continuation";
  }

  /** Another entry starts, so this one has ended. */
  endEntry(): void {
    this.unfinished = false;
    const entry = this.structured;
    if (!entry) return;
    this.structured = undefined;
    const fields = parseHttpFields(joinedLines(entry.lines));
    if (fields.size === LIMITS.fields)
      this.sink.emit({ type: "note", note: limitNote("the last fields of an entry", LIMITS.fields, entry.at) });
    this.sink.emit(readStructured(entry.dialect, fields, this.provider, entry.at, entry.endLine));
  }

  /** The plugin has exited or gone quiet. */
  idle(): void {
    if (this.structured?.direct) this.endEntry();
    this.dumps.idle();
    this.panics.end();
  }

  flush(): void {
    this.endEntry();
    this.dumps.flush();
    this.panics.end();
  }

  /** A line that was too long for go-plugin to parse is relayed as the JSON that it was. */
  private unparsed(message: string, line: number): boolean {
    const record = message.startsWith('{"@') ? parseWholeJson(message) : undefined;
    if (isJsonObject(record)) this.record(record, line);
    return isJsonObject(record);
  }

  /** With TF_LOG_PROVIDER alone, this is all that shows a failure. */
  private failed(summary = "The provider returned an error"): void {
    this.sink.emit(failure(summary, this.now(), "provider"));
  }

  private extend(entry: StructuredEntry, text: string, line: number): void {
    entry.size += text.length;
    entry.endLine = line;
    if (entry.size <= LIMITS.record && entry.lines.length < LIMITS.recordLines) entry.lines.push(text);
    else {
      this.sink.emit({ type: "note", note: limitNote("an HTTP entry", LIMITS.record, entry.at) });
      this.structured = undefined;
    }
  }

  private announce(text: string): void {
    if (!ANNOUNCEMENT.test(text)) return;
    const own = detach(text.slice(0, 20_000));
    const [, kind = "", id] = ANNOUNCEMENT.exec(own) ?? [];
    const names = id ? [] : [...own.matchAll(ANNOUNCED_NAME)].map((match) => match[1] ?? "");
    this.sink.emit({ type: "announcement", kind, id, names, provider: this.provider, at: this.now() });
  }
}
