import { lastSegment } from "../../model/text.js";
import type { Splice } from "./entry.js";

/** The message under which Terraform core logs whatever a plugin prints to its standard output or error. */
export const RAW_OUTPUT = "unexpected data";

/** go-plugin relays raw output in pieces of this size, and Terraform core trims the whitespace around each piece. */
const RAW_OUTPUT_CHUNK_BYTES = 1024;
/** The size of the `\r\n\r\n` after HTTP headers. In practice, trimming removes no more than this from a piece. */
const BLANK_LINE_BYTES = 4;
/** In indented JSON, trimming can remove a line's whole indentation, assumed to be at most this long. */
const MAX_INDENT = 80;
const INDENTED_JSON = /^ +["{}[\]\dtfn-]/;
const SEPARATOR_LINE = /^[-=]{20,}$/;
const STREAM = /(\S{1,300}):std(?:err|out)=/;

/** The provider in a field name such as `example.com/acme/acme:stderr`; undefined for any other field name. */
export function providerOfStream(name: string): string | undefined {
  const source = STREAM.exec(`${name}=`)?.[1];
  return source && lastSegment(source.replace(/["\]]+$/, ""));
}

/** Whether a line continues an `unexpected data` entry: in a block or, up to Terraform 1.5, in a quoted value. */
export function continuesRawOutput(lines: readonly string[], line: string): boolean {
  const [first = ""] = lines;
  if (first === `${RAW_OUTPUT}:`) return line.startsWith("  ");
  return first.includes('="') && (!lines.at(-1)?.endsWith('"') || /^[\s"}\]<>]|^[\w-]+: |^$/.test(line));
}

/** Extracts the text of an `unexpected data` entry, in the quoting style of any hclog version. */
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

/** Whether a piece that is `missing` bytes short of full size was cut mid-line, rather than ending a message. */
function wasCut(missing: number, lastLine: string): boolean {
  return missing >= 0 && (missing <= 2 || (missing <= MAX_INDENT && INDENTED_JSON.test(lastLine)));
}

/**
 * Joins the pieces of one plugin's raw output and splits them into lines. Whitespace at a cut is lost, and the only
 * sign of that is a short piece. A joined line may therefore lack a space, unless the pieces on both sides are full
 * size.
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
    // Restore a trimmed space only if the piece starts a message. Any other piece may have lost the space at its start.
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

  /** Whether a newline was trimmed between two pieces, as when a separator line follows a body's closing bracket. */
  private startsLine(held: string, next: string): boolean {
    return this.startsMessage(next) || (SEPARATOR_LINE.test(next) && /^[}\]] ?$/.test(held));
  }
}
