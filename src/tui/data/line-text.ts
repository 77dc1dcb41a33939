import { withoutColour } from "../../ingest/wrappers/terminal.js";
import type { Redactor } from "../../redact/redactor.js";
import { Rewriter } from "../../redact/rewriter.js";
import { printable } from "../../report/printable.js";
import type { LogText } from "./log-text.js";

/**
 * A row shows at most this much of a line. Twice as much is redacted, so that truncation never exposes part of a
 * secret.
 */
export const MAX_LOG_ROW_LENGTH = 32_000;
/** How many unrelated lines may come between two pieces of a plugin's long line. */
const BETWEEN_PIECES = 50;
/** go-plugin splits lines at 64 KiB. These bounds are in characters, which may take four bytes or be escaped. */
const SHORTEST_PIECE = 16_384;
const LONGEST_PIECE = 400_000;
const PROVIDER_BINARY_NAME = /terraform-provider-[^\s:"]{1,200}/;

/** Prepares a log's lines for display, without secrets, colours or control characters. */
export class LineText {
  /** The blocks whose text has been searched for secrets that span lines. */
  private readonly searchedBlocks = new Set<string>();

  constructor(private readonly redactor: Redactor) {}

  of(log: LogText, line: number, longest = MAX_LOG_ROW_LENGTH): string {
    const key = `${log.name} ${log.boundsOf(line)}`;
    if (this.searchedBlocks.size < this.searchedBlocks.add(key).size)
      this.redactor.finder.inText(log.blockOf(line).text.slice(0, 8 * MAX_LOG_ROW_LENGTH));
    const raw = withoutColour(this.rejoined(log, line).slice(0, longest + MAX_LOG_ROW_LENGTH)).replace(/\r{1,9}$/, "");
    const shown = this.redactor.text(raw);
    return printable(shown.slice(0, Math.max(0, shown.length - Math.max(0, raw.length - longest))));
  }

  /**
   * A line that continues a split line may start with the second half of a secret, so the two are redacted together.
   */
  private rejoined(log: LogText, line: number): string {
    const text = log.line(line);
    const plugin =
      text.length > LONGEST_PIECE ? undefined : PROVIDER_BINARY_NAME.exec(text.slice(0, 400) + text.slice(-400))?.[0];
    for (let before = line - 1; plugin && before >= Math.max(1, line - BETWEEN_PIECES); before--) {
      const earlier = log.line(before);
      if (earlier.length > LONGEST_PIECE || !earlier.includes(plugin)) continue;
      if (earlier.length < SHORTEST_PIECE) break;
      const rewriter = new Rewriter((piece) => this.redactor.text(piece));
      return (rewriter.push(`${earlier}\n${text}\n`) + rewriter.flush()).split("\n").at(-2) ?? "";
    }
    return text;
  }
}
