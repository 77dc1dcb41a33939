import { LIMITS } from "../model/limits.js";
import { ConsoleReader } from "./console.js";
import { Cursor } from "./cursor.js";
import { DIALECTS } from "./dialects/index.js";
import { continuesRawOutput, RAW_OUTPUT, rawOutputOf } from "./framing/raw-output.js";
import { isFieldBlockLine } from "./framing/trailing-fields.js";
import { afterGoHeader, bracketAfterTime, EntryHeader, pluginClockAt } from "./hclog/header.js";
import { isRecord, JsonRecordReader } from "./json-records.js";
import { PastedRecord } from "./pasted-record.js";
import { isSdkRoutine, type PluginReader } from "./plugin.js";
import { Plugins } from "./plugins.js";
import { EngineLogReader } from "./pulumi/engine-log.js";
import { GrpcReader } from "./pulumi/grpc.js";
import type { PulumiResources } from "./pulumi/resources.js";
import type { Sink } from "./sink.js";
import { CoreReader, isGraphLine, isRoutineTrace, mattersAtTrace } from "./terraform/core.js";

/** The logger name in front of an entry that a provider logged in-process. */
const IN_PROCESS_LOGGER_NAME = /^[a-z][\w. -]{0,80}: /;
const LOOKS_CONTINUED = /^[\s")}\]]/;

/**
 * Reads the lines of one Terraform, OpenTofu or Pulumi process, after wrapper prefixes are removed. It decides whether
 * a line starts a log entry, continues an entry, or is console output, and passes it to the matching reader.
 */
export class UnitReader {
  readonly cursor = new Cursor();
  /** Whether the log has any entry in a known format, even an irrelevant entry. */
  sawEntry = false;
  private readonly header = new EntryHeader();
  private readonly core: CoreReader;
  private readonly plugins: Plugins;
  private readonly console: ConsoleReader;
  private readonly grpc: GrpcReader;
  private readonly engine: EngineLogReader;
  private readonly records: JsonRecordReader;
  private readonly pasted: PastedRecord;
  /** The source of the previous line. */
  private lastSource: "core" | "console" | PluginReader = "console";
  /** Terraform 0.12 and 0.13 split entries and interleave the pieces, so any text after an entry may be a fragment. */
  private splitsEntries = false;
  /** Whether Terraform core writes to this log. If so, an entry without a plugin name is core's by default. */
  private hasCore = false;
  /** While core's entry for a plugin's raw output is being read, its lines so far. */
  private rawOutput: string[] | undefined;

  constructor(outer: Sink, resources: PulumiResources, dialects = DIALECTS) {
    const { cursor } = this;
    const emit: Sink["emit"] = (event) => {
      // A plugin's last entry has no end marker. Emit it before the exit event ends the plugin's changes.
      if (event.type === "plugin-exit") for (const plugin of this.plugins.all()) plugin.idle();
      else if (event.type === "run-start") this.startRun();
      else this.plugins.settle();
      if (event.type === "interrupt") for (const plugin of this.plugins.all()) plugin.traffic.interrupt();
      outer.emit(event);
    };
    const sink = { ...outer, emit };
    this.core = new CoreReader(sink, cursor.now);
    this.plugins = new Plugins(outer, cursor, dialects);
    this.console = new ConsoleReader(sink, resources, cursor.here);
    this.grpc = new GrpcReader(sink, resources);
    this.engine = new EngineLogReader(sink, resources, cursor.here, (dump) =>
      this.plugins.direct.framer.whole(dump, () => new Map()),
    );
    this.records = new JsonRecordReader(sink, cursor, this.core, this.plugins, this.grpc);
    this.pasted = new PastedRecord(cursor.here, (record, at) => this.records.readAt(record, at.line));
  }

  /** Whether a line without a wrapper can be skipped with no effect. Half the lines of a TRACE log can. */
  canSkip(text: string): boolean {
    if (this.lastSource !== "core" || this.core.listOpen || this.rawOutput) return false;
    if (text.length < 40) return isRoutineTrace(text);
    const level = text.charCodeAt(23) === 90 ? 25 : 29;
    const isPluginEntry =
      text.charCodeAt(level + 8) === 112 && text.charCodeAt(level + 1) === 84 && bracketAfterTime(text) === level;
    return isPluginEntry ? isSdkRoutine(text) : isRoutineTrace(text);
  }

  /** Reads one line, and returns whether it is console output. */
  read(text: string, line: number): boolean {
    this.cursor.line = line;
    if (this.header.read(text)) {
      this.entry(text);
      return false;
    }
    const { lastSource } = this;
    if (this.rawOutput && this.addRawOutput(this.rawOutput, text)) return false;
    if (lastSource === "core" && isGraphLine(text) && !this.core.listOpen) return false;
    const isRelaying = typeof lastSource !== "string" && lastSource.unfinished && lastSource !== this.plugins.direct;
    if (!isRelaying && this.ownLogEntry(text)) return false;
    if (typeof lastSource !== "string" && lastSource.framer.midEntry) {
      if (text.charCodeAt(0) > 64 && text.includes(".") && this.console.readProgressLine(text)) return true;
      if (lastSource.continuation(text)) return false;
    }
    if (!isRecord(text)) return this.unprefixed(text, line);
    this.endEntry();
    this.sawEntry = true;
    this.lastSource = "console";
    return this.records.read(text);
  }

  idle(): void {
    this.endRawOutput();
    this.core.end();
    for (const plugin of this.plugins.all()) plugin.idle();
    this.engine.endError();
    this.console.idle();
  }

  /** Called at the end of the file. */
  flush(): void {
    this.endRawOutput();
    for (const plugin of this.plugins.all()) plugin.flush();
    this.idle();
    this.engine.flush();
    this.grpc.flush();
    this.lastSource = "console";
  }

  /** Starts a run. Stack traces and unboxed errors have no end marker, so any still open belong to the previous run. */
  private startRun(): void {
    this.hasCore = true;
    for (const plugin of this.plugins.all()) {
      plugin.idle();
      plugin.traffic.endRun();
    }
    this.console.endErrors();
  }

  private endEntry(): void {
    const { lastSource, plugins } = this;
    if (lastSource === "core" || lastSource === "console") this.core.end();
    if (this.rawOutput) this.endRawOutput();
    if (lastSource !== "core") plugins.current.endEntry();
    if (plugins.direct.framer.isOpen || lastSource === plugins.direct) plugins.direct.endEntry();
  }

  private addRawOutput(lines: string[], text: string): boolean {
    const belongs = lines.length < LIMITS.recordLines && continuesRawOutput(lines, text);
    if (belongs) lines.push(text);
    else this.endRawOutput();
    return belongs;
  }

  private endRawOutput(): void {
    const output = this.rawOutput && rawOutputOf(this.rawOutput);
    this.rawOutput = undefined;
    if (output) this.plugins.named(output.provider).print(output.text);
  }

  private entry(text: string): void {
    this.endEntry();
    const { start, level, stamp, legacy } = this.header;
    if (stamp !== "") this.sawEntry = true;
    if (legacy) this.splitsEntries = true;
    this.cursor.stamp = legacy ? "" : stamp;
    const mayBePluginEntry = text.charCodeAt(start) === 112;
    if (mayBePluginEntry && level === "T" && isSdkRoutine(text)) {
      this.lastSource = "core";
      return;
    }
    const nameEnd = mayBePluginEntry ? this.plugins.select(text, start) : -1;
    if (nameEnd >= 0) {
      this.lastSource = this.plugins.current;
      this.hasCore = true;
      const message = text.slice(nameEnd + 2);
      if (this.core.awaitsHandshake) this.core.addPluginOutput(message);
      this.lastSource.relayed(message, level === "E");
      return;
    }
    this.lastSource = "core";
    if (level === "T" && !mattersAtTrace(text, start)) return;
    const message = text.slice(start);
    if (level === "W" && message.startsWith(RAW_OUTPUT)) this.rawOutput = [message];
    else if (!this.core.entry(message)) this.directEntry(message, !this.hasCore);
  }

  /** Reads an in-process provider's entry. Under `go test` these entries are not relayed, and look like core's. */
  private directEntry(message: string, mayBeProviderEntry: boolean): boolean {
    const { direct } = this.plugins;
    let kind = direct.kindOf(message);
    const named = !kind && IN_PROCESS_LOGGER_NAME.test(message) ? message.slice(message.indexOf(": ") + 2) : undefined;
    if (named !== undefined) kind = direct.kindOf(named);
    const isTflog = !kind && named !== undefined && direct.wantsUnknown && named.includes(" @module=");
    if (kind ? "sparse" in kind && !mayBeProviderEntry : !isTflog && !(mayBeProviderEntry && direct.wantsUnknown))
      return false;
    const line = kind || isTflog ? (named ?? message) : message;
    if (!direct.framer.begin(line, kind, pluginClockAt(line), true)) return false;
    direct.unfinished = kind?.extent !== undefined;
    this.lastSource = direct;
    return true;
  }

  /** Some providers write their own log, with Go's timestamp and no level. Other programs print such lines too. */
  private ownLogEntry(text: string): boolean {
    const start = afterGoHeader(text);
    if (!start) return false;
    this.plugins.direct.endEntry();
    this.cursor.stamp = "";
    if (this.lastSource === this.plugins.direct) this.lastSource = "console";
    return this.directEntry(text.slice(start), !this.hasCore);
  }

  private unprefixed(text: string, line: number): boolean {
    const { direct, current } = this.plugins;
    const plugin = typeof this.lastSource === "string" ? undefined : this.lastSource;
    if (this.core.add(text)) return false;
    if (direct.framer.isPasted && direct.continuation(text)) return false;
    if (!plugin?.unfinished && this.engine.read(text)) return false;
    const isBlock = isFieldBlockLine(text);
    const awaitsDump = plugin?.framer.awaitsMore;
    if (!isBlock && !(awaitsDump && text === "") && this.console.readKnown(text, line)) {
      // A console line may fall between a dump's title and its banner without ending the dump.
      if (awaitsDump) return true;
      this.lastSource = "console";
      direct.endEntry();
      return true;
    }
    if (plugin?.continuation(text)) return false;
    if (
      !plugin &&
      direct.framer.isOpen &&
      !direct.framer.isPasted &&
      !afterGoHeader(text) &&
      direct.continuation(text)
    ) {
      if (direct.framer.isKnown) this.lastSource = direct;
      return false;
    }
    if (isBlock) return false;
    if (
      this.splitsEntries &&
      this.lastSource === "core" &&
      current !== direct &&
      current.framer.beginUnprefixed(text, "unprefixed")
    ) {
      this.lastSource = current;
      return false;
    }
    if (this.pastedLogText(text)) return false;
    if (this.lastSource !== "console") {
      const mayContinue = this.splitsEntries || (plugin ? plugin.unfinished : LOOKS_CONTINUED.test(text));
      if (mayContinue && text !== "") return false;
      if (!mayContinue) this.lastSource = "console";
    }
    this.console.readOther(text);
    return true;
  }

  /** Reads log fragments that were pasted without the start of their entry. */
  private pastedLogText(text: string): boolean {
    if (this.pasted.add(text)) return true;
    if (this.lastSource === "console") this.cursor.stamp = "";
    const warningAt = text.includes(" produced an ") ? text.indexOf('Provider "') : -1;
    if (warningAt >= 0 && this.core.entry(text.slice(warningAt))) return true;
    if (!this.plugins.direct.framer.beginUnprefixed(text, "pasted")) return false;
    this.console.idle();
    this.lastSource = "console";
    return true;
  }
}
