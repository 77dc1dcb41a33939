import { tokenizer } from "../api/body/json.js";
import { DocumentMarks } from "../ingest/secrets/document-marks.js";
import type { SecretFinder } from "../ingest/secrets/finder.js";

/** The first key of a plan or a state, be its keys sorted, or the first output of `output -json`. */
const OPENING =
  /\{(?=[^{}"]{0,400}"(?:format_version|terraform_version|applyable|checks|check_results|configuration|lineage|planned_values|resource_changes|version": ?\d,[^{}"]{0,400}"(?:terraform_version|serial)|[\w-]{1,200}": ?\{[^{}"]{0,400}"sensitive)")/g;
/** An opening may need so much text after it to be recognised. */
const LOOKAHEAD = 1_500;

/** A document that is being read. */
interface Open {
  marks: DocumentMarks;
  tokenize: ReturnType<typeof tokenizer>;
  /** The width of what stands before each of its lines, such as a CI runner's time stamp. */
  margin: number;
}

/** Finds each plan's or state's JSON in a text, alone or among a log's lines, and reports what its marks name. */
export class DocumentSearch {
  foundOne = false;
  private open: Open | undefined;
  /** The last lines, in which a document may start that cannot be recognised yet. */
  private pending = "";

  constructor(private readonly finder: SecretFinder) {}

  /** Takes the next whole lines. */
  push(block: string): void {
    const text = this.pending + block;
    let at = this.read(text, 0, this.open?.margin ?? 0);
    while (!this.open) {
      OPENING.lastIndex = at;
      const start = OPENING.exec(text)?.index;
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

  private readLine({ marks, tokenize }: Open, line: string): void {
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
