import { LONGEST_KEY } from "../ingest/secrets/shapes.js";

/** A name and its value may be this far apart, on several lines. */
const REACH = 1_000;

function lastLines(text: string): string {
  return text.slice(text.indexOf("\n", text.length - REACH) + 1 || text.length);
}

/** Where a key or a plan's here-document starts that has not ended; -1 if there is none. */
function openedAt(text: string): number {
  const key = text.includes("BEGIN ") ? text.lastIndexOf("-----BEGIN ") : -1;
  if (key >= 0 && !text.includes("-----END", key)) return key;
  const marker = text.includes("EOT") ? text.lastIndexOf("EOT") : -1;
  return marker > 0 && /<<[-~]?$/.test(text.slice(Math.max(0, marker - 3), marker))
    ? text.lastIndexOf("\n", marker) + 1
    : -1;
}

/** A secret that spans lines may span the blocks in which a log is searched, so their seams are searched too. */
export class Overlap {
  /** The last lines, or all of a key or here-document that they leave open. */
  private kept = "";

  /** Takes the next block, and returns the whole lines around its seam with the last. */
  before(block: string): string {
    const reach = this.kept.length > REACH || openedAt(this.kept) >= 0 ? LONGEST_KEY : REACH;
    const seam = this.kept && this.kept + block.slice(0, block.lastIndexOf("\n", reach) + 1);
    const recent = (block.length < LONGEST_KEY ? this.kept + block : block).slice(-LONGEST_KEY);
    const opened = openedAt(recent);
    if (opened >= 0) this.kept = recent.slice(opened);
    else this.kept = recent.length > REACH ? lastLines(recent) : recent;
    if (!block.endsWith("\n")) this.kept = "";
    return seam;
  }
}
