import { lastSegment } from "../../model/text.js";
import type { Splice } from "./entry.js";

/** Core logs under this message whatever a plugin prints to its own standard output or error. */
export const RAW_OUTPUT = "unexpected data";

/** go-plugin passes such output on in pieces of this many bytes, and core trims each. */
const RAW_OUTPUT_CHUNK_BYTES = 1024;
/** A blank line of HTTP, the most that trimming takes off a piece in practice. */
const BLANK_LINE_BYTES = 4;
/** Trimming takes a line's whole indentation off a piece of indented JSON. */
const MAX_INDENT = 80;
const INDENTED_JSON = /^ +["{}[\]\dtfn-]/;
const SEPARATOR_LINE = /^[-=]{20,}$/;
const STREAM = /(\S{1,300}):std(?:err|out)=/;

/** The provider whose stream a field's name stands for; undefined if the name is no stream's. */
export function providerOfStream(name: string): string | undefined {
  const source = STREAM.exec(`${name}=`)?.[1];
  return source && lastSegment(source.replace(/["\]]+$/, ""));
}

/** Whether a line goes on with such an entry: in a block, or up to Terraform 1.5 between raw quotes. */
export function continuesRawOutput(lines: readonly string[], line: string): boolean {
  const [first = ""] = lines;
  if (first === `${RAW_OUTPUT}:`) return line.startsWith("  ");
  return first.includes('="') && (!lines.at(-1)?.endsWith('"') || /^[\s"}\]<>]|^[\w-]+: |^$/.test(line));
}

/** Takes the text out of an `unexpected data` entry, in the quoting of any hclog version. */
export function rawOutputOf(lines: readonly string[]): { provider: string; text: string } | undefined {
  const entry = lines.join("\n");
  const stream = STREAM.exec(entry);
  const provider = stream && providerOfStream(stream[0].slice(0, -1));
  if (!provider) return undefined;
  const value = entry.slice(stream.index + stream[0].length).trimEnd();
  if (value.startsWith("\n  |")) {
    const text = value.replace(/\n {2}\| ?/g, "\n").replace(/\\r$/gm, "\r");
    return { provider, text: text.slice(1).replace(/^(?:\\t)+/gm, (tabs) => "\t".repeat(tabs.length / 2)) };
  }
  const text = value.startsWith('"') ? value.slice(1, value.endsWith('"') ? -1 : undefined) : value;
  return { provider, text: /(?<!\\)"/.test(text) ? text : text.replaceAll('\\"', '"') };
}

/** Whether a piece that is `missing` so many bytes was cut in its last line, as opposed to ending a message. */
function wasCut(missing: number, lastLine: string): boolean {
  return missing >= 0 && (missing <= 2 || (missing <= MAX_INDENT && INDENTED_JSON.test(lastLine)));
}

/**
 * Puts the pieces of one plugin's raw output together, and gives its lines. White space at a cut is lost, and shows only as
 * a piece that is short. So a line that was spliced may lack a space, unless the pieces on both sides are full.
 */
export class RawOutput {
  /** The last line of a piece that was cut. `isFull`: nothing was trimmed off that piece. */
  private held: { line: string; cuts: number[]; isFull: boolean } | undefined;

  constructor(
    private readonly take: (splice: Splice) => void,
    private readonly startsMessage: (line: string) => boolean,
  ) {}

  add(piece: string): void {
    const missing = RAW_OUTPUT_CHUNK_BYTES - Buffer.byteLength(piece);
    const [first = "", ...rest] = piece.split(/\r?\n/);
    if (this.held && this.startsLine(this.held.line, first)) this.flush();
    const { held } = this;
    this.held = undefined;
    if (held && !(held.isFull && missing === 0)) held.cuts.push(held.line.length);
    const lines = [
      { line: (held?.line ?? "") + first, cuts: held?.cuts ?? [] },
      ...rest.map((line) => ({ line, cuts: [] })),
    ];
    const last = wasCut(missing, lines.at(-1)?.line ?? "") ? lines.pop() : undefined;
    // Only a piece that starts a message is known to have lost its space at the end.
    if (last) this.held = { ...last, line: last.line + (missing === 1 && !held ? " " : ""), isFull: missing === 0 };
    for (const line of lines) this.take(line);
    if (missing === BLANK_LINE_BYTES && !last) this.take({ line: "", cuts: [] });
  }

  flush(): void {
    const { held } = this;
    this.held = undefined;
    const line = held?.line.trimEnd() ?? "";
    if (held) this.take({ line, cuts: [...held.cuts, line.length] });
  }

  /** Whether the line end between two pieces was trimmed, as it was if a rule follows a body's closing bracket. */
  private startsLine(held: string, next: string): boolean {
    return this.startsMessage(next) || (SEPARATOR_LINE.test(next) && /^[}\]] ?$/.test(held));
  }
}
