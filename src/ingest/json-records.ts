import { parseWholeJson } from "../api/body/json.js";
import { isJsonObject, type JsonObject, stringOf } from "../model/value.js";
import type { Cursor } from "./cursor.js";
import { providerOfStream, RAW_OUTPUT } from "./framing/raw-output.js";
import type { Plugins } from "./plugins.js";
import type { GrpcReader } from "./pulumi/grpc.js";
import type { Sink } from "./sink.js";
import { type CoreReader, mattersAtTrace } from "./terraform/core.js";
import { readUiEvents } from "./terraform/ui-events.js";

const CORE_TRACE = '{"@level":"trace","@message":"';

/** Whether a line of a JSON log can be skipped without parsing it. Most lines of such a log are TRACE. */
function isIrrelevantRecord(line: string): boolean {
  if (line.slice(0, CORE_TRACE.length) !== CORE_TRACE)
    return line.includes('"@module":"sdk.') && !line.includes('"@level":"error"');
  const first = line.charCodeAt(CORE_TRACE.length);
  if (first === 118) return !line.includes(': visit complete"') || line.includes(')\\": visit');
  return (
    !mattersAtTrace(line, CORE_TRACE.length) &&
    !line.includes('"@module":"provider.') &&
    (!line.includes('"tf_rpc":') || line.includes('"@module":"sdk.'))
  );
}

/** Whether a line is a record of a JSON log, `-json` output or Pulumi's gRPC log, rather than unrelated JSON. */
export function isRecord(line: string): boolean {
  const start = line.charCodeAt(0) === 91 ? 1 : 0;
  if (line.charCodeAt(start) !== 123 || line.charCodeAt(start + 1) !== 34) return false;
  return line.includes('"@message":') || line.includes('"/pulumirpc.');
}

/** Parses the records on one line of a JSON array. The line may hold the whole array or a single element. */
function elementsOf(line: string): JsonObject[] {
  const elements = parseWholeJson(`[${line.replace(/^\[|[,\]]$/g, "")}]`);
  return Array.isArray(elements) ? elements.filter(isJsonObject) : [];
}

/** Dispatches each JSON record to the reader for its kind. */
export class JsonRecordReader {
  constructor(
    private readonly sink: Sink,
    private readonly cursor: Cursor,
    private readonly core: CoreReader,
    private readonly plugins: Plugins,
    private readonly grpc: GrpcReader,
  ) {}

  /** Reads a record, and returns whether it is CLI output (`-json`) rather than a log entry. */
  read(line: string): boolean {
    if (line.charCodeAt(0) !== 123 || line.charCodeAt(line.length - 1) !== 125)
      return elementsOf(line).map(this.readParsed).includes(true);
    const record = isIrrelevantRecord(line) ? undefined : parseWholeJson(line);
    return isJsonObject(record) && this.readParsed(record);
  }

  /** Reads a record that started on an earlier line. */
  readAt(record: JsonObject, line: number): void {
    const current = this.cursor.line;
    this.cursor.line = line;
    this.readParsed(record);
    this.cursor.line = current;
  }

  private readonly readParsed = (record: JsonObject): boolean => {
    const { cursor, plugins } = this;
    cursor.stamp = stringOf(record["@timestamp"]) ?? "";
    const module = stringOf(record["@module"]) ?? "";
    if (!("@message" in record)) this.grpc.read(record, cursor.now());
    else if (module.endsWith(".ui")) {
      for (const event of readUiEvents(record, cursor.now())) this.sink.emit(event);
      return true;
    } else if (record["@message"] === RAW_OUTPUT) this.rawOutput(record);
    else if (module === "" || (module === "provider" && !record.tf_rpc)) this.coreRecord(record, module);
    else {
      // A provider's own sub-loggers overwrite the module name that identifies the plugin.
      if (plugins.select(module, 0) < 0) plugins.selectNamed(stringOf(record.tf_provider_addr) ?? "", module);
      plugins.current.record(record);
    }
    return false;
  };

  private rawOutput(record: JsonObject): void {
    for (const [name, text] of Object.entries(record)) {
      const provider = providerOfStream(name);
      if (provider) this.plugins.named(provider).print(stringOf(text) ?? "");
    }
  }

  private coreRecord(record: JsonObject, module: string): void {
    const [first = "", ...rest] = (stringOf(record["@message"]) ?? "").split("\n");
    const error = record.error ? ` error="${stringOf(record.error)}"` : "";
    this.core.entry(module ? `${module}: ${first}: path=${stringOf(record.path ?? record.plugin)}${error}` : first);
    for (const text of rest) this.core.add(text);
    this.core.end();
  }
}
