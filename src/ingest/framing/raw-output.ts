import { lastSegment } from "../../model/text.js";

/** Core logs under this message whatever a plugin prints to its own standard output or error. */
export const RAW_OUTPUT = "unexpected data";

/** go-plugin passes such output on in pieces of this many bytes, and core trims each. */
const PIECE_BYTES = 1024;
/** A blank line of HTTP, the most that trimming takes off a piece in practice. */
const TRIMMED = 4;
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

/**
 * Puts the pieces of one plugin's raw output together, and gives its lines. White space at a cut is lost, and shows only as
 * a piece that is short. So a line that was spliced may lack a space.
 */
export class RawOutput {
  /** The last line of a piece that was cut. */
  private held: string | undefined;

  constructor(
    private readonly take: (line: string, isSpliced: boolean) => void,
    private readonly startsMessage: (line: string) => boolean,
  ) {}

  add(piece: string): void {
    const missing = PIECE_BYTES - Buffer.byteLength(piece);
    const lines = piece.split(/\r?\n/);
    const isSpliced = this.held !== undefined && !this.startsMessage(lines[0] ?? "");
    if (isSpliced) lines[0] = `${this.held}${lines[0]}`;
    else this.flush();
    // Only a piece that starts a message is known to have lost its space at the end.
    this.held = missing >= 0 && missing <= 2 ? lines.pop() + (missing === 1 && !isSpliced ? " " : "") : undefined;
    for (const [index, line] of lines.entries()) this.take(line, isSpliced && index === 0);
    if (missing === TRIMMED) this.take("", false);
  }

  flush(): void {
    const { held } = this;
    this.held = undefined;
    if (held !== undefined) this.take(held.trimEnd(), true);
  }
}
