import type { Source } from "../ingest/input/source.js";
import { openText, refuseBinary } from "../ingest/input/text.js";
import { LogReader } from "../ingest/reader.js";
import { isSecretSubject } from "../ingest/secrets/objects.js";
import { InputError } from "../model/errors.js";
import type { LogEvent } from "../model/event.js";
import { LIMITS } from "../model/limits.js";
import { Anonymizer } from "../redact/anonymizer.js";
import { Overlap } from "../redact/overlap.js";
import { Rewriter } from "../redact/rewriter.js";
import { Scan, type ScanOptions } from "./scan.js";

export interface RedactOptions extends ScanOptions {
  anonymize?: boolean;
  /** The size of each chunk of input, as stored, in both passes. */
  onBytes?: (count: number) => void;
  /** Something that the user should know before sharing the result. */
  onNotice?: (message: string) => void;
}

/** A source's text in blocks of whole lines, up to `length` characters. */
async function* blocksOf(
  source: Source,
  options: RedactOptions,
  length = Number.POSITIVE_INFINITY,
): AsyncGenerator<string> {
  const onCut = (): void => options.onNotice?.(`${source.name} is cut off or damaged; what could be read is written.`);
  let [tail, read] = ["", 0];
  for await (const chunk of openText(source, { onBytes: options.onBytes, onCut })) {
    const text = (chunk as string).slice(0, length - read);
    if (!read) refuseBinary(source.name, text, "a log");
    read += text.length;
    const [first, end] = [text.indexOf("\n") + 1, text.lastIndexOf("\n") + 1];
    // The line that spans two chunks goes alone, which spares a copy of the rest.
    if (first) yield tail + text.slice(0, first);
    if (end > first) yield text.slice(first, end);
    tail = (end ? "" : tail) + text.slice(end);
    if (tail.length > LIMITS.line)
      throw new InputError(`${source.name} has a line of more than ${LIMITS.line / 2 ** 20} MiB. Take that line out.`);
  }
  if (tail) yield tail;
}

/** The first pass: the readers find what structure shows, and a search of every line the rest. Returns the length. */
async function search(
  source: Source,
  reader: LogReader,
  inText: (text: string) => void,
  options: RedactOptions,
): Promise<number> {
  const overlap = new Overlap();
  const joiner = new Rewriter((text) => {
    inText(overlap.before(text));
    inText(text);
    return "";
  });
  let length = 0;
  reader.begin(source.name);
  for await (const block of blocksOf(source, options)) {
    length += block.length;
    for (let start = 0, end = 0; start < block.length; start = end + 1) {
      end = block.indexOf("\n", start);
      if (end < 0) end = block.length;
      reader.read(block.slice(start, end));
    }
    joiner.push(block);
  }
  joiner.flush();
  reader.end();
  return length;
}

/** Kubernetes says in each body whether it is a secret; another API's response may show it only by its request. */
function asksForSecret(event: LogEvent): boolean {
  return event.type === "request" && isSecretSubject(event.request.path) && !event.request.path.startsWith("/api/v1/");
}

/**
 * Reads logs once to learn their secrets, and returns their text without them, line for line. Each source must be one
 * that can be opened twice.
 */
export async function redactedLog(
  sources: readonly Source[],
  options: RedactOptions = {},
): Promise<AsyncIterable<string>> {
  const scan = new Scan(options);
  const { redactor } = scan;
  redactor.finder.seesEveryLine = true;
  const anonymizer = options.anonymize ? new Anonymizer() : undefined;
  const inText = (text: string): void => {
    redactor.search(text);
    anonymizer?.search(text);
  };
  let needsPairing = false;
  const reader = new LogReader((event) => (needsPairing ||= asksForSecret(event)), redactor.finder);
  const lengths: number[] = [];
  for (const source of sources) lengths.push(await search(source, reader, inText, options));
  const names = sources.map(({ name }) => name).join(", ");
  if (!lengths.some(Boolean))
    throw new InputError(`${names} is empty, so there is nothing to redact. Check the capture.`);
  if (!reader.recognised)
    options.onNotice?.(
      `${names} is no log of Terraform, OpenTofu or Pulumi, so only names and shapes were looked for.`,
    );
  // Pairing costs as much again as all the rest, so it is left out where it could find nothing.
  await (needsPairing ? scan.read(sources) : scan.loadPlans());
  if (redactor.registry.overflowed)
    throw new InputError("the log holds too many secrets to hide them all, so nothing was written. Split it in parts.");

  const rewriter = new Rewriter((text) => (anonymizer ? anonymizer.hide(redactor.hide(text)) : redactor.hide(text)));
  return (async function* () {
    let endsLine = true;
    for (const [index, source] of sources.entries()) {
      if (!endsLine) yield "\n";
      // A log that is still being written has lines by now that were not searched.
      for await (const block of blocksOf(source, { onBytes: options.onBytes }, lengths[index])) {
        endsLine = block.endsWith("\n");
        yield rewriter.push(block);
      }
      yield rewriter.flush();
    }
  })();
}
