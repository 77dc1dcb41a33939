import { LONGEST_KEY } from "../ingest/secrets/shapes.js";

/** A name and its value may be this far apart, on several lines. */
const REACH = 1_000;

function lastLines(text: string): string {
  return text.slice(text.indexOf("\n", text.length - REACH) + 1 || text.length);
}

/** A secret that spans lines may span the blocks in which a log is searched, so their seams are searched too. */
export class Overlap {
  /** The last lines, or all of a key that they leave open. */
  private kept = "";

  /** Takes the next block, and returns the whole lines around its seam with the last. */
  before(block: string): string {
    const reach = this.kept.length > REACH || this.kept.includes("-----BEGIN") ? LONGEST_KEY : REACH;
    const seam = this.kept && this.kept + block.slice(0, block.lastIndexOf("\n", reach) + 1);
    const recent = (block.length < LONGEST_KEY ? this.kept + block : block).slice(-LONGEST_KEY);
    const key = recent.includes("BEGIN ") ? recent.lastIndexOf("-----BEGIN ") : -1;
    if (key >= 0 && !recent.includes("-----END", key)) this.kept = recent.slice(key);
    else this.kept = recent.length > REACH ? lastLines(recent) : recent;
    if (!block.endsWith("\n")) this.kept = "";
    return seam;
  }
}
