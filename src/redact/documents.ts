import { tokenizer } from "../api/body/json.js";
import { DocumentMarks } from "../ingest/secrets/document-marks.js";
import type { SecretFinder } from "../ingest/secrets/finder.js";

/** The start of a JSON plan or state, even with sorted keys, or the first output of `output -json`. */
const PLAN_OR_STATE_START =
  /\{(?=[^{}"]{0,400}"(?:format_version|terraform_version|applyable|checks|check_results|configuration|lineage|planned_values|resource_changes|version": ?\d,[^{}"]{0,400}"(?:terraform_version|serial)|[\w-]{1,200}": ?\{[^{}"]{0,400}"sensitive)")/g;
/** The amount of text that may be needed to recognise the start of a document. */
const LOOKAHEAD = 1_500;

/** A document that is being read. */
interface OpenJsonDocument {
  marks: DocumentMarks;
  tokenize: ReturnType<typeof tokenizer>;
  /** The width of the prefix on each of the document's lines, such as a CI runner's timestamp. */
  margin: number;
}

/** Finds each JSON plan or state in a text, alone or among log lines, and reports the values it marks as sensitive. */
export class DocumentSearch {
  foundOne = false;
  private open: OpenJsonDocument | undefined;
  /** The last few lines, kept because a document may start in them that cannot be recognised yet. */
  private pending = "";

  constructor(private readonly finder: SecretFinder) {}

  /** Reads the next block of whole lines. */
  push(block: string): void {
    const text = this.pending + block;
    let at = this.read(text, 0, this.open?.margin ?? 0);
    while (!this.open) {
      PLAN_OR_STATE_START.lastIndex = at;
      const start = PLAN_OR_STATE_START.exec(text)?.index;
      if (start === undefined) break;
      const margin = start - text.lastIndexOf("\n", start) - 1;
      this.open = { marks: new DocumentMarks(this.finder), tokenize: tokenizer(), margin };
      this.foundOne = true;
      at = this.read(text, start, 0);
    }
    const from = Math.max(at, text.lastIndexOf("\n", text.length - LOOKAHEAD) + 1);
    this.pending = this.open || text.length - from > 4 * LOOKAHEAD ? "" : text.slice(from);
  }

  end(): void {
    this.open?.marks.end();
    this.open = undefined;
    this.pending = "";
  }

  /** Reads the open document's lines from `start`, and returns where it stopped. */
  private read(text: string, start: number, firstMargin: number): number {
    let at = start;
    for (let margin = firstMargin; this.open && at < text.length; margin = this.open?.margin ?? 0) {
      const end = text.indexOf("\n", at) + 1 || text.length;
      this.readLine(this.open, text.slice(at + margin, end));
      at = end;
    }
    return at;
  }

  private readLine({ marks, tokenize }: OpenJsonDocument, line: string): void {
    try {
      // A line is read in slices, since a syntax error discards the tokens of its whole slice.
      for (const [slice] of line.matchAll(/[^}]{1,65536}\}?|\}/g)) {
        for (const token of tokenize(slice)) marks.consume(token);
        if (!marks.isClosed) continue;
        this.open = undefined;
        return;
      }
    } catch {
      this.end();
    }
  }
}
