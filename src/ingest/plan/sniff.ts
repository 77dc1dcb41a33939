import { Readable } from "node:stream";
import type { Source } from "../input/source.js";
import { openText } from "../input/text.js";

/** The line that setup-terraform's wrapper prints before a command's output, or a Markdown code fence. */
export const PREAMBLE = /^(?:\[command\].*|```\w*)\r?\n/;

/** Whether a text starts like the output of `terraform show -json`, even with sorted keys or pretty-printing. */
function startsAsPlanJson(start: string): boolean {
  return /^\s*\{\s*"(?:format_version|terraform_version|planned_values|resource_changes|applyable|checks|configuration)"/.test(
    start.replace(PREAMBLE, ""),
  );
}

/** Enough for a wrapper's line and a plan's first key, also in UTF-16 or after a gzip header. */
const START_BYTES = 4_096;

/** A stream cannot be opened twice, so its start is buffered as one chunk and then put back in front of the rest. */
async function withFirstChunk(source: Source): Promise<[start: Source, whole: Source]> {
  const chunks: AsyncIterator<Buffer | string> = source.open()[Symbol.asyncIterator]();
  let first = Buffer.alloc(0);
  while (first.length < START_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    first = Buffer.concat([first, Buffer.from(next.value)]);
  }
  const start = [first];
  async function* whole(): AsyncGenerator<Buffer | string> {
    yield* start;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return [start, whole()].map((part) => ({ ...source, open: () => Readable.from(part) })) as [Source, Source];
}

/** Returns whether a source is a JSON plan, and a replacement source that the caller must read instead. */
export async function isPlanJson(source: Source): Promise<[boolean, Source]> {
  const [start, whole] = source.size === undefined ? await withFirstChunk(source) : [source, source];
  try {
    for await (const text of openText(start) as AsyncIterable<string>) return [startsAsPlanJson(text), whole];
  } catch {
    // The error is reported later, when the source is actually read.
  }
  return [false, whole];
}
