import { Readable } from "node:stream";
import { fileSource, type Source, streamSource } from "../ingest/input/source.js";
import { InputError } from "../model/errors.js";
import { checkedConfig } from "../scan/config.js";
import type { ScanOptions } from "../scan/scan.js";

/** A log's path, or its content as a Node stream, a web stream or any other source of chunks. */
export type Input = string | AsyncIterable<string | Uint8Array>;

/** The options of every function that reads a log. */
export type ReadOptions = Pick<ScanOptions, "plan" | "protoDir" | "config" | "showSecrets" | "anonymize">;

/** Validates the arguments of the library function named `caller`, and opens the inputs. */
export async function sourcesFor(
  caller: string,
  input: Input | readonly Input[],
  { config }: ReadOptions,
): Promise<Source[]> {
  const inputs = [input].flat();
  if (!inputs.length) throw new InputError(`${caller}() was given no input. Pass a path or a stream.`);
  if (config) await checkedConfig(config, "options.config");
  const sourceOf = async (part: Input): Promise<Source> => {
    if (typeof part === "string") return fileSource(part);
    if (typeof part?.[Symbol.asyncIterator] !== "function")
      throw new InputError(`${caller}() was given neither a path nor a stream. Wrap a log's text in Readable.from().`);
    return streamSource(Readable.from(part), "<stream>");
  };
  return Promise.all(inputs.map(sourceOf));
}
