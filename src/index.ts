import { compareLogs } from "./diff/compare.js";
import type { Comparison } from "./diff/difference.js";
import { type Input, type ReadOptions, sourcesFor } from "./library/input.js";
import type { Exchange } from "./model/exchange.js";
import type { Finding } from "./model/finding.js";
import type { ExchangeRecord, Redacted } from "./redact/redactor.js";
import { redactedLog } from "./scan/redacted-log.js";
import { type Report, Scan, type ScanOptions } from "./scan/scan.js";
import { type Stats, Timeline } from "./stats/stats.js";

export type {
  CallDifference,
  Difference,
  FieldDifference,
  FindingDifference,
  LogSummary,
  Noise,
  NoiseDifference,
  ReadDifference,
  StatusDifference,
  TimeDifference,
  UrlDifference,
  VersionDifference,
} from "./diff/difference.js";
export type { Alias, Config, Ignore } from "./model/config.js";
export type { Coverage, Note, ProviderInfo } from "./model/coverage.js";
export { InputError } from "./model/errors.js";
export type { Cause, Evidence, Finding, Severity } from "./model/finding.js";
export type { Json } from "./model/value.js";
export { renderDiffJson } from "./report/diff-json.js";
export { renderDiffMarkdown } from "./report/diff-markdown.js";
export { renderHar } from "./report/har.js";
export { renderJson } from "./report/json.js";
export { renderMarkdown } from "./report/markdown.js";
export { renderSarif } from "./report/sarif.js";
export { loadConfig } from "./scan/config.js";
export type { ResourceStats, TypeStats } from "./stats/stats.js";
export type { Comparison, ExchangeRecord, Input, ReadOptions, Redacted, Report, ScanOptions, Stats };

/** Yields the findings, most severe first. The input is read once, when a finding or the report is first requested. */
export interface Results extends AsyncIterable<Finding> {
  /** Returns the findings together with the coverage, which says what could not be checked. */
  report(): Promise<Report>;
}

export interface DiffOptions extends Omit<ReadOptions, "protoDir"> {
  /** The first run's plan. Overrides `plan`, which applies to both runs. */
  beforePlan?: string;
  afterPlan?: string;
  /** Also list the differences that were ignored as noise. */
  all?: boolean;
}

export interface RedactOptions extends ReadOptions {
  /** Called with each warning to check before sharing the result, such as that a file was truncated. */
  onNotice?: (message: string) => void;
}

/** Scans a log, or several logs that are parts of one run. Rejects with an `InputError` if the input is unusable. */
export function scan(input: Input | readonly Input[], options: ScanOptions = {}): Results {
  let reading: Promise<Report> | undefined;
  const read = async (): Promise<Report> => {
    const sources = await sourcesFor("scan", input, options);
    return new Scan(options).read(sources);
  };
  const report = (): Promise<Report> => (reading ??= read());
  return {
    report,
    async *[Symbol.asyncIterator]() {
      yield* (await report()).findings;
    },
  };
}

/** Returns every HTTP request with its response and its resource, in log order. */
export async function requests(
  input: Input | readonly Input[],
  options: ReadOptions = {},
): Promise<Redacted<ExchangeRecord>[]> {
  const sources = await sourcesFor("requests", input, options);
  const exchanges: Exchange[] = [];
  const scanner = new Scan(options, { exchange: (exchange) => exchanges.push(exchange) });
  await scanner.read(sources);
  const names = sources.map(({ name }) => name);
  // A value may be recognised as a secret only after its first use, so redact only at the end.
  return exchanges
    .map((exchange) => scanner.redactor.exchange(exchange))
    .sort((one, other) => names.indexOf(one.file) - names.indexOf(other.file) || one.line - other.line);
}

/**
 * Yields the log with its secrets replaced and every line kept, in chunks of any size. The input is read twice, so a
 * stream is stored in a private temporary file until the iteration ends. Rejects with an `InputError` if the input is
 * unusable.
 */
export async function* redact(input: Input | readonly Input[], options: RedactOptions = {}): AsyncGenerator<string> {
  const { plan, protoDir, config, showSecrets, anonymize, onNotice } = options;
  const sources = await sourcesFor("redact", input, options);
  yield* redactedLog(sources, { plan, protoDir, config, showSecrets, anonymize, onNotice });
}

/** Returns timing statistics that show where a run spent its time. */
export async function stats(input: Input | readonly Input[], options: ReadOptions = {}): Promise<Stats> {
  const sources = await sourcesFor("stats", input, options);
  const timeline = new Timeline();
  const scanner = new Scan(options, timeline);
  await scanner.read(sources);
  return scanner.redactor.data(timeline.stats());
}

/** Compares two runs, and returns how `after` differs from `before`. */
export async function diff(before: Input, after: Input, options: DiffOptions = {}): Promise<Redacted<Comparison>> {
  const { all, plan, beforePlan = plan, afterPlan = plan, ...shared } = options;
  const plans = { before: beforePlan, after: afterPlan };
  const sources = {
    before: await sourcesFor("diff", before, options),
    after: await sourcesFor("diff", after, options),
  };
  return compareLogs(async (side, hooks, redactor) => {
    const scanner = new Scan({ ...shared, plan: plans[side] }, hooks, redactor);
    await scanner.read(sources[side]);
    return scanner;
  }, all);
}
