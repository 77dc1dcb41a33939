import { ConsoleReader } from "./console.js";
import { Cursor } from "./cursor.js";
import { EntryHeader } from "./hclog/header.js";
import { isRecord, JsonRecordReader } from "./json-records.js";
import { isFieldBlockLine, type PluginReader } from "./plugin.js";
import { Plugins } from "./plugins.js";
import { GrpcReader } from "./pulumi/grpc.js";
import { PastedRecord } from "./pulumi/pasted.js";
import type { PulumiResources } from "./pulumi/resources.js";
import type { Sink } from "./sink.js";
import { CoreReader, isGraphLine, isRoutineTrace, mattersAtTrace } from "./terraform/core.js";

/** The logger's name before an HTTP entry that a provider logged in-process. */
const DIRECT_LOGGER =
  /^[\w. -]{0,80}?:? ?(?=(?:Sending HTTP Request|Received HTTP Response|HTTP (?:Request Sent|Response Received)):)/;
const LOOKS_CONTINUED = /^[\s")}\]]/;

/**
 * Reads the lines of one Terraform, OpenTofu or Pulumi process, once their wrappers are off. It decides whether a
 * line starts a log entry, continues one, or is console output, and hands it to the reader of that kind.
 */
export class UnitReader {
  readonly cursor = new Cursor();
  /** Whether the log holds an entry of a known format, be it one of no interest. */
  sawEntry = false;
  private readonly header = new EntryHeader();
  private readonly core: CoreReader;
  private readonly plugins: Plugins;
  private readonly console: ConsoleReader;
  private readonly grpc: GrpcReader;
  private readonly records: JsonRecordReader;
  private readonly pasted: PastedRecord;
  /** Who wrote the last line. */
  private follows: "core" | "console" | PluginReader = "console";
  /** Terraform 0.12 and 0.13 tear entries apart, so any text after one may be a piece of another. */
  private tears = false;

  constructor(sink: Sink, resources: PulumiResources) {
    const { cursor } = this;
    const emit: Sink["emit"] = (event) => {
      // What a plugin logged last has no end marker, and must be out before its exit ends its changes.
      if (event.type === "plugin-exit") for (const plugin of this.plugins.all()) plugin.idle();
      sink.emit(event);
    };
    this.core = new CoreReader({ ...sink, emit }, cursor.now);
    this.plugins = new Plugins(sink, cursor);
    this.console = new ConsoleReader(sink, resources, cursor.here);
    this.grpc = new GrpcReader(sink, resources);
    this.records = new JsonRecordReader(sink, cursor, this.core, this.plugins, this.grpc);
    this.pasted = new PastedRecord(cursor.here, (record, at) => this.grpc.read(record, at));
  }

  /** Whether a line with no wrapper would change nothing if it were read, as half the lines of a TRACE log would not. */
  passesOver(text: string): boolean {
    return this.follows === "core" && !this.core.listOpen && isRoutineTrace(text);
  }

  /** Reads one line, and returns whether it is console output. */
  read(text: string, line: number): boolean {
    this.cursor.line = line;
    if (this.header.read(text)) {
      this.entry(text);
      return false;
    }
    const { follows } = this;
    if (follows === "core" && isGraphLine(text) && !this.core.listOpen) return false;
    if (typeof follows !== "string" && follows.midEntry) {
      if (text.charCodeAt(0) > 64 && text.includes(".") && this.console.progress(text)) return true;
      if (follows.continuation(text, line)) return false;
    }
    if (!isRecord(text)) return this.unprefixed(text, line);
    this.endEntry();
    this.sawEntry = true;
    this.follows = "console";
    return this.records.read(text);
  }

  idle(): void {
    this.core.end();
    for (const plugin of this.plugins.all()) plugin.idle();
    this.console.idle();
  }

  /** The file has ended. */
  flush(): void {
    for (const plugin of this.plugins.all()) plugin.flush();
    this.idle();
    this.grpc.flush();
    this.follows = "console";
  }

  private endEntry(): void {
    const { follows, plugins } = this;
    if (follows === "core" || follows === "console") this.core.end();
    if (follows === "core") return;
    plugins.current.endEntry();
    if (follows === plugins.current && follows !== plugins.direct) return;
    plugins.direct.endEntry();
    plugins.direct.dumps.end();
  }

  private entry(text: string): void {
    this.endEntry();
    const { start, level, stamp, legacy } = this.header;
    if (stamp !== "") this.sawEntry = true;
    if (legacy) this.tears = true;
    this.cursor.stamp = legacy ? "" : stamp;
    const nameEnd = text.charCodeAt(start) === 112 ? this.plugins.select(text, start) : -1;
    if (nameEnd >= 0) {
      this.follows = this.plugins.current;
      this.follows.relayed(text.slice(nameEnd + 2), this.cursor.line);
      return;
    }
    this.follows = "core";
    if (level === "T" && !mattersAtTrace(text, start)) return;
    const message = text.slice(start);
    if (!this.core.entry(message)) this.directEntry(message);
  }

  /** Under `go test` a provider's entries are not relayed, and look like core's. */
  private directEntry(message: string): void {
    const { direct } = this.plugins;
    const name = message.includes("HTTP Re") ? DIRECT_LOGGER.exec(message)?.[0] : undefined;
    if (name !== undefined) direct.entry(message.slice(name.length), this.cursor.line, true);
    else if (direct.dumps.begin(message, "entry")) direct.unfinished = true;
    else return;
    this.follows = direct;
  }

  private unprefixed(text: string, line: number): boolean {
    const { direct, current } = this.plugins;
    const plugin = typeof this.follows === "string" ? undefined : this.follows;
    if (this.core.add(text)) return false;
    if (direct.dumps.framing === "pasted" && direct.dumps.add(text, "pasted", line)) return false;
    const isBlock = isFieldBlockLine(text);
    const awaitsDump = plugin?.dumps.framing === "title";
    if (!isBlock && !(awaitsDump && text === "") && this.console.known(text, line)) {
      // A console line may fall between a dump's title and its banner without ending the dump.
      if (!awaitsDump) this.follows = "console";
      return true;
    }
    if (plugin?.continuation(text, line) || isBlock) return false;
    if (this.tears && this.follows === "core" && current !== direct && current.dumps.begin(text, "continuation")) {
      this.follows = current;
      return false;
    }
    if (this.pastedLogText(text)) return false;
    if (this.follows !== "console") {
      const mayContinue = this.tears || (plugin ? plugin.unfinished : LOOKS_CONTINUED.test(text));
      if (mayContinue && text !== "") return false;
      if (!mayContinue) this.follows = "console";
    }
    this.console.other(text);
    return true;
  }

  /** Parts of a log that were pasted without the start of their entry. */
  private pastedLogText(text: string): boolean {
    if (this.pasted.add(text)) return true;
    if (this.follows === "console") this.cursor.stamp = "";
    const warningAt = text.includes(" produced an ") ? text.indexOf('Provider "') : -1;
    if (warningAt >= 0 && this.core.entry(text.slice(warningAt))) return true;
    if (!this.plugins.direct.dumps.begin(text, "pasted")) return false;
    this.console.idle();
    this.follows = "console";
    return true;
  }
}
