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

export interface RedactOptions extends ScanOptions {
  /** The size of each chunk of input, as stored, in both passes. */
  onBytes?: (count: number) => void;
  /** Something that the user should know before sharing the result. */
  onNotice?: (message: string) => void;
  /** Parses the only source, while this thread searches its text. */
  readFile?: ReadFile;
}

/** A source's text in blocks of whole lines. */
async function* blocksOf(source: Source, options: RedactOptions): AsyncGenerator<string> {
  const onCut = (): void =>
    options.onNotice?.(`${source.name} is cut off or damaged, so only the readable part was written.`);
  let tail = "";
  let started = false;
  for await (const text of openText(source, { onBytes: options.onBytes, onCut }) as AsyncIterable<string>) {
    if (!started) refuseBinary(source.name, text, "a log");
    started = true;
    const first = text.indexOf("\n") + 1;
    const end = text.lastIndexOf("\n") + 1;
    // The line that spans two chunks goes alone, which spares a copy of the rest.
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

/** The first pass: a reader finds what structure shows, and a search of every line the rest. Returns the length. */
async function search(
  source: Source,
  inText: (text: string) => void,
  options: RedactOptions,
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

/** Kubernetes says in each body whether it is a secret; another API's response may show it only by its request. */
function asksForSecret(event: LogEvent): boolean {
  return event.type === "request" && isSecretEndpoint(event.request.path) && !event.request.path.startsWith("/api/v1/");
}

/** Reads the logs to learn their secrets. Each source must be one that can be opened again, and reads the same. */
async function learnSecrets(sources: readonly Source[], options: RedactOptions): Promise<Redactor> {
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
    for (const source of sources) length += await search(source, inText, options, { reader, documents });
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
    for (const source of sources) await search(source, (text) => unread.search(text), {});
  // Pairing costs as much again as all the rest, so it is left out where it could find nothing.
  await (needsPairing ? scan.read(sources) : scan.loadPlans());
  redactor.refusePastLimit();
  const warning = options.showSecrets ? undefined : unread.warning();
  if (warning) options.onNotice?.(redactor.hide(warning));
  return redactor;
}

async function* rewritten(
  sources: readonly Source[],
  redactor: Redactor,
  options: RedactOptions,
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

/** Yields the logs' text without their secrets, line for line. Nothing is yielded before all of them have been searched. */
export async function* redactedLog(given: readonly Source[], options: RedactOptions = {}): AsyncGenerator<string> {
  const spools = await Promise.all(given.map((source) => (source.size === undefined ? spooled(source) : undefined)));
  try {
    const sources = given.map((source, index) => spools[index] ?? source);
    yield* rewritten(sources, await learnSecrets(sources, options), options);
  } finally {
    await Promise.all(spools.map((spool) => spool?.close()));
  }
}
