import { LONGEST_KEY } from "../ingest/secrets/shapes.js";

/** A name and its value may be this far apart, on several lines. */
const OVERLAP_LENGTH = 1_000;

function lastLines(text: string): string {
  return text.slice(text.indexOf("\n", text.length - OVERLAP_LENGTH) + 1 || text.length);
}

/** The start of a PEM key or plan heredoc that is still open at the end of the text, or -1. */
function openedAt(text: string): number {
  const key = text.includes("BEGIN ") ? text.lastIndexOf("-----BEGIN ") : -1;
  if (key >= 0 && !text.includes("-----END", key)) return key;
  const marker = text.includes("EOT") ? text.lastIndexOf("EOT") : -1;
  return marker > 0 && /<<[-~]?$/.test(text.slice(Math.max(0, marker - 3), marker))
    ? text.lastIndexOf("\n", marker) + 1
    : -1;
}

/** A log is searched in blocks. A multi-line secret may span two blocks, so each boundary is searched too. */
export class Overlap {
  /** The last lines of the previous block, or all of a key or heredoc that is still open at its end. */
  private kept = "";

  /** Takes the next block, and returns the whole lines around its boundary with the previous block. */
  before(block: string): string {
    const reach = this.kept.length > OVERLAP_LENGTH || openedAt(this.kept) >= 0 ? LONGEST_KEY : OVERLAP_LENGTH;
    const seam = this.kept && this.kept + block.slice(0, block.lastIndexOf("\n", reach) + 1);
    const recent = (block.length < LONGEST_KEY ? this.kept + block : block).slice(-LONGEST_KEY);
    const opened = openedAt(recent);
    if (opened >= 0) this.kept = recent.slice(opened);
    else this.kept = recent.length > OVERLAP_LENGTH ? lastLines(recent) : recent;
    if (!block.endsWith("\n")) this.kept = "";
    return seam;
  }
}
