import { getManyValues, none } from "stream-chain/defs.js";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser, type Token } from "stream-json/core/parser.js";
import type { Document } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { fitsNesting, type Json, numberFrom } from "../../model/value.js";

/** Returns a function from text, or `none` at the end, to the tokens that it completes. It throws on bad syntax. */
export function tokenizer(): (text: string | typeof none) => Token[] {
  const parse = jsonParser({ streamValues: false });
  return (text) => {
    // The typings omit that `none` ends the input.
    const tokens = parse(text as string);
    return tokens === none ? [] : getManyValues(tokens as Exclude<Awaited<typeof tokens>, typeof none>);
  };
}

/** Builds a value from tokens, with exact integers. */
export class ExactAssembler {
  private readonly assembler = new Assembler<Json>();

  get depth(): number {
    return this.assembler.depth;
  }

  consume(token: Token): void {
    // Of the assembler's entry points, only the one for strings stores its argument as it is.
    if (token.name === "numberValue") this.assembler.stringValue(numberFrom(token.value) as unknown as string);
    else this.assembler.consume(token);
    if (this.depth > LIMITS.nesting) throw new RangeError(`it nests more than ${LIMITS.nesting} levels deep`);
  }

  /** Closes every open object and list, keeping the members that were complete. */
  finish(): Json {
    while (!this.assembler.done) this.assembler.endObject();
    return this.assembler.current;
  }
}

const SLICE = 256;

function recover(text: string): Document {
  const tokenize = tokenizer();
  const assembler = new ExactAssembler();
  try {
    // A syntax error discards the tokens of its whole slice, so slices are small and end with their line.
    for (let at = 0; at < text.length; ) {
      const window = text.slice(at, at + SLICE);
      const slice = window.slice(0, window.indexOf("\n") + 1 || SLICE);
      for (const token of tokenize(slice)) assembler.consume(token);
      at += slice.length;
    }
    for (const token of tokenize(none)) assembler.consume(token);
    return { json: assembler.finish(), complete: true };
  } catch (error) {
    return { json: assembler.finish(), complete: false, tooDeep: error instanceof RangeError };
  }
}

const BIG_INTEGER = /[:,[]\s{0,80}-?\d{16}/;

/** Parses JSON that may be cut off or hold integers too big for a double. */
export function parseJson(text: string): Document {
  if (!BIG_INTEGER.test(text)) {
    const json = parseWholeJson(text);
    if (json !== undefined) return { json, complete: true };
  }
  return recover(text);
}

/** Parses JSON that is useful only if it is complete, such as a log record. */
export function parseWholeJson(text: string): Json | undefined {
  try {
    const json = JSON.parse(text) as Json;
    return text.length < 2 * LIMITS.nesting || fitsNesting(json, LIMITS.nesting) ? json : undefined;
  } catch {
    return undefined;
  }
}
