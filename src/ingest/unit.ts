import { LIMITS } from "../model/limits.js";
import type { Moment } from "../model/position.js";
import { detach } from "../model/text.js";
import { isJsonObject, type JsonObject, stringify, stringOf } from "../model/value.js";
import { parseWholeJson } from "./body/json.js";
import { ConsoleReader } from "./console.js";
import type { Sink } from "./context.js";
import { EntryHeader, timeOf } from "./hclog/header.js";
import { isOfNoInterest } from "./hclog/json-filter.js";
import { isFieldBlockLine, PluginReader } from "./plugin.js";
import { GrpcReader } from "./pulumi/grpc.js";
import { PastedRecord } from "./pulumi/pasted.js";
import type { PulumiResources } from "./pulumi/resources.js";
import { CoreReader, mattersAtTrace } from "./terraform/core.js";
import { readUiEvent } from "./terraform/ui-events.js";

const PLUGIN_NAMES = ["provider.terraform-provider-", "plugin.terraform-provider-"];
const DIRECT_ENTRY =
  /^[\w. -]{0,80}?:? ?(?=(?:Sending HTTP Request|Received HTTP Response|HTTP (?:Request Sent|Response Received)):)/;

/**
 * Reads the lines of one Terraform, OpenTofu or Pulumi process, once their wrappers are off. It decides whether a
 * line starts a log entry, continues one, or is console output, and hands it to the reader of that kind.
 */
export class UnitReader {
  file = "";
  /** Whether the log holds an entry of a known format, be it one of no interest. */
  sawEntry = false;
  private line = 0;
  /** The text that starts with the current entry's time; empty on the console. */
  private stamp = "";
  private readonly now = (): Moment => ({
    file: this.file,
    line: this.line,
    time: this.stamp ? timeOf(this.stamp) : undefined,
  });
  private readonly header = new EntryHeader();
  private readonly core: CoreReader;
  private readonly console: ConsoleReader;
  private readonly grpc: GrpcReader;
  private readonly pasted: PastedRecord;
  private readonly plugins = new Map<string, PluginReader>();
  /** For a provider that logs in-process, and for dumps pasted with no prefix. */
  private readonly direct: PluginReader;
  private plugin: PluginReader;
  private pluginName = "\n";
  /** What the last line was. */
  private follows: "core" | "plugin" | "direct" | "console" = "console";

  constructor(
    private readonly sink: Sink,
    resources: PulumiResources,
  ) {
    this.core = new CoreReader(sink, this.now);
    this.console = new ConsoleReader(sink, resources, this.now);
    this.grpc = new GrpcReader(sink, resources);
    this.pasted = new PastedRecord(this.now, (record, at) => this.grpc.read(record, at));
    this.direct = new PluginReader("", "", sink, this.now);
    this.plugin = this.direct;
  }

  /** Reads one line, and returns whether it is console output. */
  read(text: string, line: number): boolean {
    this.line = line;
    if (this.header.read(text)) {
      this.entry(text);
      return false;
    }
    if (text.charCodeAt(0) === 123 && text.charCodeAt(1) === 34 && !this.plugin.midEntry) {
      const isConsole = this.jsonLine(text);
      if (isConsole !== undefined) return isConsole;
    }
    return this.unprefixed(text);
  }

  idle(): void {
    this.core.end();
    for (const plugin of [this.direct, ...this.plugins.values()]) plugin.idle();
    this.console.idle();
  }

  /** The file has ended. */
  flush(): void {
    for (const plugin of [this.direct, ...this.plugins.values()]) plugin.flush();
    this.idle();
    this.grpc.flush();
    this.follows = "console";
  }

  private endEntry(): void {
    if (this.follows === "core") this.core.end();
    else if (this.follows === "plugin") this.plugin.endEntry();
    else {
      this.core.end();
      this.plugin.endEntry();
      this.direct.endEntry();
      this.direct.dumps.end();
    }
  }

  private entry(text: string): void {
    this.endEntry();
    this.sawEntry ||= this.header.stamp !== "";
    const { start, level } = this.header;
    this.stamp = this.header.legacy ? "" : this.header.stamp;
    if (text.charCodeAt(start) === 112 && this.pluginEntry(text, start)) return;
    this.follows = "core";
    if (level === "T" && !mattersAtTrace(text, start)) return;
    this.coreEntry(text.slice(start));
  }

  private coreEntry(message: string): void {
    if (message.includes("plugin process exited")) for (const plugin of this.plugins.values()) plugin.idle();
    if (this.core.entry(message)) return;
    const name = message.includes("HTTP Re") ? DIRECT_ENTRY.exec(message)?.[0] : undefined;
    if (name !== undefined) this.direct.entry(message.slice(name.length), this.line, true);
    else if (this.direct.dumps.begin(message, "entry")) this.direct.unfinished = true;
    else return;
    this.follows = "direct";
  }

  private pluginEntry(text: string, start: number): boolean {
    let end = start + this.pluginName.length;
    if (!text.startsWith(this.pluginName, start) || (end < text.length && text.charCodeAt(end) !== 58)) {
      if (!PLUGIN_NAMES.some((name) => text.startsWith(name, start))) return false;
      const colon = text.indexOf(":", start);
      end = colon < 0 ? text.length : colon;
      this.selectPlugin(text.slice(start, end).trimEnd());
    }
    this.follows = "plugin";
    const message = this.plugin.pieces.join(text.slice(end + 2));
    if (message === undefined) return true;
    // A plugin's line that was too long for go-plugin to parse is relayed as the JSON that it was.
    const record = message.startsWith('{"@') ? parseWholeJson(message) : undefined;
    if (isJsonObject(record)) this.pluginRecord(record);
    else this.plugin.entry(message, this.line);
    return true;
  }

  private selectPlugin(name: string): void {
    let plugin = this.plugins.get(name);
    this.pluginName = detach(name);
    if (!plugin && this.plugins.size < LIMITS.sources) {
      const binary = this.pluginName.slice(name.indexOf(".") + 1);
      const provider = /^terraform-provider-([a-zA-Z0-9-]*)/.exec(binary)?.[1] ?? "";
      plugin = new PluginReader(binary, provider, this.sink, this.now);
      this.plugins.set(this.pluginName, plugin);
    }
    this.plugin = plugin ?? this.direct;
  }

  private pluginRecord(record: JsonObject): void {
    const fields = (): Map<string, string> =>
      new Map(Object.entries(record).map(([key, value]) => [key, stringOf(value) ?? stringify(value)]));
    this.plugin.record(stringOf(record["@message"]) ?? "", fields, this.line);
  }

  /** Reads a line of a JSON log, of `-json` output or of Pulumi's gRPC log. Nothing is returned for other JSON. */
  private jsonLine(text: string): boolean | undefined {
    const isHclog = text.includes('"@message":');
    if (!isHclog && !text.includes('"/pulumirpc.')) return undefined;
    this.endEntry();
    this.sawEntry = true;
    this.follows = "core";
    if (isHclog && isOfNoInterest(text)) return false;
    const record = parseWholeJson(text);
    if (!isJsonObject(record)) return false;
    this.stamp = stringOf(record["@timestamp"]) ?? "";
    const module = stringOf(record["@module"]) ?? "";
    if (!isHclog) this.grpc.read(record, this.now());
    else if (module.endsWith(".ui")) {
      const event = readUiEvent(record, this.now());
      if (event) this.sink.emit(event);
      return true;
    } else if (module === "" || module === "provider") this.coreRecord(record, module);
    else this.loggerRecord(record, module);
    return false;
  }

  private coreRecord(record: JsonObject, module: string): void {
    const [first = "", ...rest] = (stringOf(record["@message"]) ?? "").split("\n");
    this.coreEntry(module ? `${module}: ${first}: path=${stringOf(record.path ?? record.plugin)}` : first);
    for (const text of rest) this.core.add(text);
    this.core.end();
  }

  /** A provider's own loggers replace the name that says which plugin it is. */
  private loggerRecord(record: JsonObject, module: string): void {
    const named = PLUGIN_NAMES.some((name) => module.startsWith(name));
    this.selectPlugin(named ? module : "provider.terraform-provider-");
    const message = this.plugin.pieces.join(stringOf(record["@message"]) ?? "");
    if (message === undefined) return;
    const inner = message.startsWith('{"@') ? parseWholeJson(message) : undefined;
    record["@message"] = message;
    this.pluginRecord(isJsonObject(inner) ? inner : record);
  }

  private unprefixed(text: string): boolean {
    // TRACE dumps the whole graph after each step: a third of such a log's lines.
    if (this.follows === "core" && !this.core.listOpen && isGraphLine(text)) return false;
    const plugin = this.follows === "direct" ? this.direct : this.plugin;
    const inEntry = this.follows === "plugin" || this.follows === "direct";
    if (inEntry && plugin.midEntry) {
      if (text.charCodeAt(0) > 64 && text.includes(".") && this.consoleProgress(text)) return true;
      if (plugin.continuation(text, this.line)) return false;
    }
    if (this.core.add(text)) return false;
    const stamp = this.stamp;
    this.stamp = "";
    if (this.direct.dumps.framing === "pasted" && this.direct.dumps.add(text, "pasted", this.line)) return false;
    const expectsDump = inEntry && plugin.dumps.framing === "title";
    if (!isFieldBlockLine(text) && !(expectsDump && text === "") && this.console.known(text, this.line)) {
      return this.toConsole();
    }
    this.stamp = stamp;
    // Terraform 0.12 and 0.13 can tear the first line off an entry, so the rest is offered even if none is open.
    if (inEntry && plugin.continuation(text, this.line)) return false;
    if (isFieldBlockLine(text)) return false;
    if (this.follows === "core" && this.plugin !== this.direct && this.plugin.dumps.framing === undefined) {
      if (this.plugin.dumps.begin(text, "continuation")) {
        this.follows = "plugin";
        return false;
      }
    }
    if (this.pastedLogText(text)) return false;
    if (text !== "" && (inEntry ? plugin.unfinished : this.follows === "core" && /^[\s")}\]]/.test(text))) return false;
    this.console.other(text);
    return text === "" && inEntry && plugin.unfinished ? true : this.toConsole();
  }

  private consoleProgress(text: string): boolean {
    const stamp = this.stamp;
    this.stamp = "";
    const taken = this.console.progress(text);
    this.stamp = stamp;
    return taken;
  }

  private toConsole(): true {
    // A console line may fall into a warning's list, or between a dump's title and its banner, without ending them.
    const plugin = this.follows === "direct" ? this.direct : this.plugin;
    if (plugin.dumps.framing !== "title") this.follows = "console";
    return true;
  }

  /** Parts of a log that were pasted without the start of their entry. */
  private pastedLogText(text: string): boolean {
    if (this.pasted.add(text)) return true;
    const warningAt = text.includes(" produced an ") ? text.indexOf('Provider "') : -1;
    if (warningAt >= 0 && this.core.entry(text.slice(warningAt))) return true;
    if (!this.direct.dumps.begin(text, "pasted")) return false;
    this.console.idle();
    this.follows = "console";
    return true;
  }
}

function isGraphLine(text: string): boolean {
  return text.includes(" - *") || text === "------";
}
