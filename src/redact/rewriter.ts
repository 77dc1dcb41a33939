import { Pieces } from "../ingest/hclog/pieces.js";
import { LIMITS } from "../model/limits.js";

const PLUGIN_PIECE_BYTES = 65_536;
/** A full 64 KiB piece has at least this many characters, since a character takes at most four bytes. */
const LONG_LINE = PLUGIN_PIECE_BYTES / 4;
const PLUGIN_LOGGER = /(?:provider|plugin)\.terraform-provider-[^\s:"]{1,200}/;
const JSON_MESSAGE_OPENING = '"@message":"';

/** A plugin's log entry. `around` rebuilds the line with a different message. */
interface PluginLogEntry {
  plugin: string;
  message: string;
  around(message: string): string;
}

function jsonEntryOf(line: string): PluginLogEntry | undefined {
  const start = line.slice(0, 400).indexOf(JSON_MESSAGE_OPENING) + JSON_MESSAGE_OPENING.length - 1;
  const end = line.lastIndexOf(',"@module":');
  const plugin =
    start < JSON_MESSAGE_OPENING.length || end < 0 ? undefined : PLUGIN_LOGGER.exec(line.slice(end, end + 300))?.[0];
  if (!plugin) return undefined;
  try {
    const message = String(JSON.parse(line.slice(start, end)));
    return { plugin, message, around: (text) => line.slice(0, start) + JSON.stringify(text) + line.slice(end) };
  } catch {
    return undefined;
  }
}

function pluginEntryOf(line: string): PluginLogEntry | undefined {
  const name = PLUGIN_LOGGER.exec(line.slice(0, 400));
  const start = name ? name.index + name[0].length + 2 : 0;
  if (!name || !line.startsWith(": ", start - 2)) return jsonEntryOf(line);
  const end = line.length - (line.endsWith("\r\n") ? 2 : line.endsWith("\n") ? 1 : 0);
  return {
    plugin: name[0],
    message: line.slice(start, end),
    around: (text) => line.slice(0, start) + text + line.slice(end),
  };
}

function hasLongLine(block: string): boolean {
  for (let start = 0; start + LONG_LINE < block.length; ) {
    const next = block.lastIndexOf("\n", start + LONG_LINE) + 1;
    if (next <= start) return true;
    start = next;
  }
  return false;
}

/** Splits a message into `count` pieces. All but the last are full-sized, which tells a reader that more follows. */
function splitIntoPieces(message: string, count: number): string[] {
  const [encoder, room] = [new TextEncoder(), new Uint8Array(PLUGIN_PIECE_BYTES)];
  let rest = message;
  return Array.from({ length: count }, (_, index) => {
    const piece = index === count - 1 ? rest : rest.slice(0, encoder.encodeInto(rest, room).read);
    rest = rest.slice(piece.length);
    return piece;
  });
}

/** The pieces of one long plugin line, each with its index among the buffered lines. */
interface LongLine {
  pieces: Pieces;
  entries: [place: number, entry: PluginLogEntry][];
}

/**
 * Rewrites a log block by block. go-plugin splits a long line into entries of 64 KiB, even in the middle of a secret,
 * so those entries are joined, rewritten together and split again. The lines between them are buffered.
 */
export class Rewriter {
  private readonly held: string[] = [];
  private heldSize = 0;
  private readonly open = new Map<string, LongLine>();

  constructor(private readonly rewrite: (text: string) => string) {}

  /** Takes whole lines, and returns those that are ready. */
  push(block: string): string {
    if (!this.open.size && !hasLongLine(block)) return this.rewrite(block);
    let plain = "";
    for (let start = 0, end = 0; start < block.length; start = end) {
      end = block.indexOf("\n", start) + 1 || block.length;
      const line = block.slice(start, end);
      const entry = this.open.size || line.length >= LONG_LINE ? pluginEntryOf(line) : undefined;
      const long = entry && (this.open.get(entry.plugin) ?? { pieces: new Pieces(), entries: [] });
      const isWhole = entry && long?.pieces.join(entry.message) !== undefined;
      if (!entry || !long || (isWhole && !long.entries.length)) plain += line;
      else {
        long.entries.push([this.held.push(this.rewrite(plain), "") - 1, entry]);
        plain = "";
        this.open.set(entry.plugin, long);
        if (isWhole) this.close(entry.plugin, long);
      }
    }
    this.held.push(this.rewrite(plain));
    this.heldSize += block.length;
    return this.open.size && this.heldSize < 2 * LIMITS.record ? "" : this.flush();
  }

  flush(): string {
    for (const [plugin, long] of this.open) this.close(plugin, long);
    this.heldSize = 0;
    return this.held.splice(0).join("");
  }

  private close(plugin: string, { entries }: LongLine): void {
    this.open.delete(plugin);
    const whole = entries.map(([, { message }]) => message).join("");
    const pieces = splitIntoPieces(this.rewrite(whole), entries.length);
    for (const [index, [place, { around }]] of entries.entries()) this.held[place] = around(pieces[index] ?? "");
  }
}
