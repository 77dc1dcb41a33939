import { parseWholeJson } from "../api/body/json.js";
import { detach } from "../model/text.js";
import { isJsonObject, type JsonObject, stringify, stringOf } from "../model/value.js";
import type { Cursor } from "./cursor.js";
import { type Entry, type EntryKind, kindFinder } from "./framing/entry.js";
import { type Audience, Framer } from "./framing/framer.js";
import { RawOutput } from "./framing/raw-output.js";
import { type Fields, fieldParser } from "./hclog/fields.js";
import { afterInnerHeader, pluginClockAt } from "./hclog/header.js";
import { Pieces } from "./hclog/pieces.js";
import type { Dialect } from "./http/dialect.js";
import type { TrafficReader } from "./http/traffic-reader.js";
import type { Sink } from "./sink.js";
import { PanicReader } from "./terraform/panic.js";
import { PROVIDER_ERROR, readProviderError } from "./terraform/provider-error.js";
import { providerRemark } from "./terraform/remarks.js";

const ANNOUNCEMENT = { opening: /^(?:Updating|Deleting|Creating new) ([A-Z]\w+)(?: "([^"]{1,500})")?/ };
const ANNOUNCED_NAME = /"name":"([^"]{1,500})"/g;
const ERROR_ENTRY = { opening: new RegExp(`^${PROVIDER_ERROR}$`), fields: fieldParser() };
/** Ctrl-C reaches the providers too. If the run is then killed, this entry is the only sign of the interrupt. */
const INTERRUPTED = { opening: /^plugin received interrupt signal/ };
const VALUE_CHANGE = {
  opening: /^Detected value change between proposed new state and prior state$/,
  fields: fieldParser(),
};

type ProviderEntryKind = Dialect | EntryKind;
export type KindFinder = (line: string, after?: ProviderEntryKind) => ProviderEntryKind | undefined;

/** Builds the function that classifies the provider log entries that `PluginReader` handles. */
export function providerKinds(dialects: readonly Dialect[]): KindFinder {
  return kindFinder<ProviderEntryKind>([...dialects, ERROR_ENTRY, INTERRUPTED, VALUE_CHANGE, ANNOUNCEMENT]);
}

/** Whether a TRACE line is a complete entry of the plugin SDK's RPC tracing, as most provider TRACE lines are. */
export function isSdkRoutine(line: string): boolean {
  return pluginClockAt(line) >= 0 && line.includes("@module=sdk.");
}

function fieldsOf(record: JsonObject): Fields {
  const fields = new Map<string, string>();
  for (const [name, value] of Object.entries(record))
    if (name !== "@message") fields.set(name, stringOf(value) ?? stringify(value));
  return fields;
}

/** Reads one provider's log entries: HTTP in every dialect, announcements of writes, errors and panics. */
export class PluginReader implements Audience<ProviderEntryKind> {
  readonly framer: Framer<ProviderEntryKind>;
  /** True while the last entry has shown no end marker, so that lines without a prefix may belong to it. */
  unfinished = false;
  private readonly pieces = new Pieces();
  private readonly panics: PanicReader;
  /** Reads the provider's stdout and stderr, which reach the log by a different route than its log entries. */
  private printed: { framer: Framer<ProviderEntryKind>; output: RawOutput } | undefined;

  /** `binary` is undefined for a provider that logs in-process, or whose entries were pasted without a prefix. */
  constructor(
    private readonly binary: string | undefined,
    readonly traffic: TrafficReader,
    readonly kindOf: KindFinder,
    private readonly sink: Sink,
    private readonly cursor: Cursor,
  ) {
    this.framer = new Framer(this, sink.emit, cursor, binary !== undefined);
    this.panics = new PanicReader(sink, cursor.now);
  }

  get wantsUnknown(): boolean {
    return this.traffic.wantsUnknown;
  }

  get isWaiting(): boolean {
    return this.framer.isOpen || this.printed?.framer.isOpen || this.traffic.isWaiting;
  }

  read(entry: Entry, first: ProviderEntryKind | undefined): void {
    for (let kind = first; kind; kind = this.kindOf(entry.lines[0] ?? "", kind)) {
      if ("read" in kind) {
        if (this.traffic.read(entry, kind)) return;
      } else if (kind === ERROR_ENTRY) {
        this.traffic.settle(entry.at.time);
        this.sink.emit(readProviderError(entry.fields, entry.at));
        return;
      } else if (kind === INTERRUPTED) this.sink.emit({ type: "interrupt", at: entry.at });
      else if (kind === VALUE_CHANGE) this.valueChange(entry);
      else this.announce(entry);
    }
    this.traffic.readUnknown(entry);
  }

  /** Reads a message that Terraform relayed, which may be one piece of a long line. `isError` means level ERROR. */
  relayed(piece: string, isError = false): void {
    const message = this.pieces.join(piece);
    if (message === undefined || this.readRawJson(message)) return;
    const { framer } = this;
    const clockAt = pluginClockAt(message);
    this.unfinished = clockAt < 0;
    const start = afterInnerHeader(message);
    const isBare = !start && clockAt < 0;
    if (isBare && ((framer.isKnown && framer.addPrefixed(message)) || this.panics.add(message))) return;
    const text = start ? message.slice(start) : message;
    if (clockAt < 0 && this.panics.begin(text, this.binary)) framer.close();
    else if (!isBare || framer.isKnown || !framer.addPrefixed(message))
      framer.begin(text, this.kindOf(text), clockAt < 0 ? -1 : clockAt - start, start > 0);
    if (isError || message.startsWith("[ERROR]") || (start > 0 && text.startsWith("[ERROR]"))) this.remark(text);
  }

  /** Reads an unprefixed line after one of this provider's entries. Returns false if it is not part of that entry. */
  continuation(text: string): boolean {
    const belongs = this.framer.addUnprefixed(text);
    if (belongs && !this.framer.isOpen && pluginClockAt(text) >= 0) this.unfinished = false;
    return belongs;
  }

  /** Reads an entry of a JSON log, where the fields are already separate from the message. */
  record(record: JsonObject): void {
    const message = stringOf(record["@message"]) ?? "";
    const isError = record["@level"] === "error";
    // Output that was not an hclog entry, such as one line of an HTTP dump, gets its own record with no fields.
    if (!message.includes("\n") && Object.keys(record).every((name) => name.startsWith("@")))
      this.relayed(message, isError);
    else {
      this.framer.whole(message.slice(afterInnerHeader(message)), () => fieldsOf(record));
      const fields = isError ? [...fieldsOf(record)].map(([name, value]) => ` ${name}=${value}`) : [];
      if (isError) this.remark(`${message}:${fields.join("")}`);
    }
    this.unfinished = false;
  }

  /** Reads a chunk of the provider's stdout or stderr. */
  print(piece: string): void {
    if (!this.printed) {
      const framer = new Framer<ProviderEntryKind>(this, this.sink.emit, this.cursor, true);
      const output = new RawOutput(
        (splice) => framer.addPrinted(splice, afterInnerHeader(splice.line)),
        (line) => afterInnerHeader(line) > 0 || this.kindOf(line) !== undefined,
      );
      this.printed = { framer, output };
    }
    this.printed.output.add(piece);
  }

  /** Ends the current entry because another entry starts. */
  endEntry(): void {
    this.unfinished = false;
    this.framer.interrupt();
  }

  /** Emits what this provider logged before `time`, so that it precedes an event that happened at that time. */
  settle(time: number | undefined): void {
    this.framer.settle();
    this.printed?.framer.settle();
    this.traffic.settle(time);
  }

  /** Called when the plugin has exited or gone quiet. */
  idle(): void {
    this.printed?.output.flush();
    this.settle(undefined);
    this.panics.end();
  }

  flush(): void {
    this.printed?.output.flush();
    this.printed?.framer.flush();
    this.framer.flush();
    this.traffic.flush();
    this.panics.end();
  }

  /** Reads a line that was too long for go-plugin to parse, and was therefore relayed as raw JSON. */
  private readRawJson(message: string): boolean {
    const record = message.charCodeAt(2) === 64 && message.startsWith('{"@') ? parseWholeJson(message) : undefined;
    if (isJsonObject(record)) this.record(record);
    return isJsonObject(record);
  }

  /**
   * Emits an ERROR entry as a remark, unless it is a returned error, a panic or another kind that has its own reader.
   */
  private remark(text: string): void {
    if (text.startsWith(PROVIDER_ERROR) || text.startsWith("panic: ") || this.kindOf(text)) return;
    this.sink.emit(providerRemark(text, this.traffic.provider, this.cursor.now()));
  }

  private valueChange({ fields }: Entry): void {
    const [resourceType = "", attribute] = ["tf_resource_type", "tf_attribute_path"].map((name) =>
      detach(fields.get(name) ?? ""),
    );
    if (attribute) this.sink.emit({ type: "value-change", resourceType, attribute });
  }

  private announce({ lines, fields, at }: Entry): void {
    // An entry with a `tf_rpc` field comes from a different logger, and is not an announcement.
    if (fields.has("tf_rpc")) return;
    const own = detach(lines[0]?.slice(0, 20_000) ?? "");
    const [, kind = "", id] = ANNOUNCEMENT.opening.exec(own) ?? [];
    const names = id ? [] : [...own.matchAll(ANNOUNCED_NAME)].map((match) => match[1] ?? "");
    this.sink.emit({ type: "announcement", kind, id, names, provider: this.traffic.provider, at });
  }
}
