import type { Source } from "../ingest/input/source.js";
import { spooled } from "../ingest/input/spool.js";
import { openText, refuseBinary } from "../ingest/input/text.js";
import { LogReader } from "../ingest/reader.js";
import { isSecretEndpoint } from "../ingest/secrets/objects.js";
import { InputError } from "../model/errors.js";
import type { LogEvent } from "../model/event.js";
import { LIMITS } from "../model/limits.js";
import { DocumentSearch } from "../redact/documents.js";
import { Overlap } from "../redact/overlap.js";
import type { Redactor } from "../redact/redactor.js";
import { Rewriter } from "../redact/rewriter.js";
import { UnreadTraffic } from "../redact/unread-traffic.js";
import { type ReadFile, Scan, type ScanOptions } from "./scan.js";

export interface LogRedactionOptions extends ScanOptions {
  /** The size of each chunk of input, as stored, in both passes. */
  onBytes?: (count: number) => void;
  /** Something that the user should know before sharing the result. */
  onNotice?: (message: string) => void;
  /** Parses the single input file in another thread, while this thread searches its text. */
  readFile?: ReadFile;
}

/** A source's text in blocks of whole lines. */
async function* blocksOf(source: Source, options: LogRedactionOptions): AsyncGenerator<string> {
  const onCut = (): void =>
    options.onNotice?.(`${source.name} is cut off or damaged, so only the readable part was written.`);
  let tail = "";
  let started = false;
  for await (const text of openText(source, { onBytes: options.onBytes, onCut }) as AsyncIterable<string>) {
    if (!started) refuseBinary(source.name, text, "a log");
    started = true;
    const first = text.indexOf("\n") + 1;
    const end = text.lastIndexOf("\n") + 1;
    // A line that spans two chunks is yielded separately, which avoids copying the rest of the chunk.
    if (first) yield tail + text.slice(0, first);
    if (end > first) yield text.slice(first, end);
    tail = (end ? "" : tail) + text.slice(end);
    if (tail.length > LIMITS.line)
      throw new InputError(`${source.name} has a line of more than ${LIMITS.line / 2 ** 20} MiB. Remove that line.`);
  }
  if (tail) yield tail;
}

function readBlock(reader: LogReader, block: string): void {
  for (let start = 0, end = 0; start < block.length; start = end + 1) {
    end = block.indexOf("\n", start);
    if (end < 0) end = block.length;
    reader.read(block.slice(start, end));
  }
}

/**
 * The first pass. The log reader finds secrets by structure, and a search of every line finds the rest. Returns the
 * text's length.
 */
async function searchForSecrets(
  source: Source,
  inText: (text: string) => void,
  options: LogRedactionOptions,
  { reader, documents }: { reader?: LogReader; documents?: DocumentSearch } = {},
): Promise<number> {
  const overlap = new Overlap();
  const joiner = new Rewriter((text) => {
    inText(overlap.before(text));
    inText(text);
    return "";
  });
  let length = 0;
  reader?.begin(source.name);
  for await (const block of blocksOf(source, options)) {
    length += block.length;
    if (reader) readBlock(reader, block);
    documents?.push(block);
    joiner.push(block);
  }
  joiner.flush();
  documents?.end();
  reader?.end();
  return length;
}

/**
 * A Kubernetes body says itself that it is a Secret. For other APIs, only the request's path may show that a response
 * is secret.
 */
function asksForSecret(event: LogEvent): boolean {
  return event.type === "request" && isSecretEndpoint(event.request.path) && !event.request.path.startsWith("/api/v1/");
}

/** Reads the logs to collect their secrets. Each source is opened again later, and must then give the same bytes. */
async function learnSecrets(sources: readonly Source[], options: LogRedactionOptions): Promise<Redactor> {
  const scan = new Scan(options);
  const { redactor } = scan;
  redactor.finder.seesEveryLine = true;
  const inText = (text: string): void => redactor.search(text);
  const documents = new DocumentSearch(redactor.finder);
  let needsPairing = false;
  const unread = new UnreadTraffic(redactor.finder.found);
  const event = (event: LogEvent): void => {
    unread.event(event);
    if (event.type === "request") redactor.finder.publicTokens.addAll(event.request.path);
    needsPairing ||= asksForSecret(event);
  };
  const reader = options.readFile ? undefined : new LogReader(event, redactor.finder);
  const searchAll = async (): Promise<number> => {
    let length = 0;
    for (const source of sources) length += await searchForSecrets(source, inText, options, { reader, documents });
    return length;
  };
  const [length, summary] = await Promise.all([
    searchAll(),
    options.readFile?.({ event, secret: redactor.finder.found }),
  ]);
  const names = sources.map(({ name }) => name).join(", ");
  if (!length) throw new InputError(`${names} is empty, so there is nothing to redact. Check the capture.`);
  if (!(reader ?? summary)?.recognised && !documents.foundOne)
    options.onNotice?.(
      `${names} is not a Terraform, OpenTofu or Pulumi log, so secrets were found only by their names and formats.`,
    );
  if (unread.isSuspected && !options.showSecrets)
    for (const source of sources) await searchForSecrets(source, (text) => unread.search(text), {});
  // Pairing responses with requests doubles the time, so it is skipped if it could find no secret.
  await (needsPairing ? scan.read(sources) : scan.loadPlans());
  redactor.refusePastLimit();
  const warning = options.showSecrets ? undefined : unread.warning();
  if (warning) options.onNotice?.(redactor.hide(warning));
  return redactor;
}

async function* rewritten(
  sources: readonly Source[],
  redactor: Redactor,
  options: LogRedactionOptions,
): AsyncGenerator<string> {
  const rewriter = new Rewriter((text) => {
    const hidden = redactor.hide(text);
    redactor.refusePastLimit();
    return hidden;
  });
  let endsLine = true;
  for (const source of sources) {
    if (!endsLine) yield "\n";
    for await (const block of blocksOf(source, { onBytes: options.onBytes })) {
      endsLine = block.endsWith("\n");
      yield rewriter.push(block);
    }
    yield rewriter.flush();
  }
}

/** Yields the logs line for line, without their secrets. Nothing is yielded until every log has been searched. */
export async function* redactedLog(
  given: readonly Source[],
  options: LogRedactionOptions = {},
): AsyncGenerator<string> {
  const spools = await Promise.all(given.map((source) => (source.size === undefined ? spooled(source) : undefined)));
  try {
    const sources = given.map((source, index) => spools[index] ?? source);
    yield* rewritten(sources, await learnSecrets(sources, options), options);
  } finally {
    await Promise.all(spools.map((spool) => spool?.close()));
  }
}
