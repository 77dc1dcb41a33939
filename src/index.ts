import { Readable } from "node:stream";
import { fileSource, type Source, streamSource } from "./ingest/input/source.js";
import { InputError } from "./model/errors.js";
import type { Finding } from "./model/finding.js";
import { checkedConfig } from "./scan/config.js";
import { type Report, Scan, type ScanOptions } from "./scan/scan.js";

export type { Alias, Config, Ignore } from "./model/config.js";
export type { Coverage, Note, ProviderInfo } from "./model/coverage.js";
export type { Cause, Evidence, Finding, Severity } from "./model/finding.js";
export type { Json } from "./model/value.js";
export { renderJson } from "./report/json.js";
export { renderMarkdown } from "./report/markdown.js";
export { renderSarif } from "./report/sarif.js";
export { loadConfig } from "./scan/config.js";
export type { Report, ScanOptions };
export { InputError };

/** A log's path, or its content as a Node stream, a web stream or any other source of chunks. */
export type Input = string | AsyncIterable<string | Uint8Array>;

/** Yields the findings, the worst first. The input is read once, when the first finding or the report is asked for. */
export interface Results extends AsyncIterable<Finding> {
  /** The findings with the coverage, which says what could not be checked. */
  report(): Promise<Report>;
}

async function sourceOf(input: Input): Promise<Source> {
  if (typeof input === "string") return fileSource(input);
  if (typeof input?.[Symbol.asyncIterator] !== "function")
    throw new InputError("scan() was given neither a path nor a stream. Wrap a log's text in Readable.from().");
  return streamSource(Readable.from(input), "<stream>");
}

async function read(inputs: readonly Input[], options: ScanOptions): Promise<Report> {
  if (!inputs.length) throw new InputError("scan() was given no input. Give it a path or a stream.");
  if (options.config) await checkedConfig(options.config, "options.config");
  return new Scan(options).read(await Promise.all(inputs.map(sourceOf)));
}

/** Scans a log, or the several parts of one run. Input that is of no use rejects with an `InputError`. */
export function scan(input: Input | readonly Input[], options: ScanOptions = {}): Results {
  let reading: Promise<Report> | undefined;
  const report = (): Promise<Report> => (reading ??= read([input].flat(), options));
  return {
    report,
    async *[Symbol.asyncIterator]() {
      yield* (await report()).findings;
    },
  };
}
