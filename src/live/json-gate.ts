import { withoutColour } from "../ingest/wrappers/terminal.js";

export const JSON_WITHHELD_NOTICE =
  "tflog-scan: plan, state or output JSON can contain secrets, so it is not shown or scanned. To scan a plan, pass it with --plan.\n";

/** Whitespace and quotes, either literal or escaped by a wrapper that repeats the whole output on one line. */
const ESCAPABLE_WHITESPACE = String.raw`(?:\s|%0[AD]|\\[nr])*`;
const ESCAPABLE_QUOTE = String.raw`\\{0,3}"`;
const key = (name: string): string => `"(?:${name})${ESCAPABLE_QUOTE}${ESCAPABLE_WHITESPACE}:${ESCAPABLE_WHITESPACE}`;

/**
 * Matches text that occurs only in the output of `show -json`, `state pull` or `output -json`, even if the keys were
 * sorted or jq selected only a part.
 */
const SECRET_JSON_SIGNATURE = new RegExp(
  [
    key("planned_values|resource_changes|output_changes|prior_state|root_module|test_plan|test_state"),
    key("sensitive_values|sensitive_attributes|before_sensitive|after_sensitive"),
    `${key("format_version")}${ESCAPABLE_QUOTE}[\\d.]+${ESCAPABLE_QUOTE},${ESCAPABLE_WHITESPACE}\\\\{0,3}${key("terraform_version")}`,
    `${key("lineage")}${ESCAPABLE_QUOTE}[\\da-f-]{36}`,
    `${key("sensitive")}true,${ESCAPABLE_WHITESPACE}\\\\{0,3}${key("type|value")}`,
  ].join("|"),
);
/** The event of `apply -json` that lists the outputs. It leaves out the value of a sensitive one. */
const OUTPUTS_EVENT = /"@message":"Outputs: \d+"/;

// These match the lines of indented JSON, after any prefix that a CI system or Terragrunt adds.
const JSON_LINE_VALUE = String.raw`(?:[{}[\]]{1,2}|".*"|-?\d[\d.eE+-]*|true|false|null),?$`;
const DOCUMENT_OPENING_LINE = /^(?:[^"={]*\s)?[{[]$/;
const JSON_MEMBER_LINE = new RegExp(String.raw`^[^"={]*"(?:[^"\\]|\\.){0,1000}":\s+${JSON_LINE_VALUE}`, "s");
const JSON_ELEMENT_LINE = new RegExp(String.raw`^(?:[^"={]*\s)?${JSON_LINE_VALUE}`, "s");
/** A log entry that was written into the middle of a long line. */
const INTERLEAVED_ENTRY = /\d\d:\d\d:\d\d\S{0,10} \[(?:TRACE|DEBUG|INFO|WARN|ERROR)\]|.\{"@(?:level|caller)":/;

/** An indented document longer than this is withheld, whatever it contains. */
const MAX_BUFFERED_JSON = 1024 * 1024;
/** A match of `SECRET_JSON_SIGNATURE` starts at most this many characters before the line that completes it. */
const SIGNATURE_LOOKBACK = 200;

/**
 * Removes plan, state and output JSON from the console lines. Other JSON, such as an API response in an error, passes
 * unchanged, but is buffered until its end shows that it is safe.
 */
export class JsonGate {
  private state: "outside" | "holding" | "withholding" = "outside";
  /** A log entry split a withheld line, so the next line is the rest of that line. */
  private isSplit = false;
  private held = "";
  private recent = "";
  /** The length of the document's opening line. Its closing line has the same length. */
  private openingLength = 0;

  /** Whether an unfinished line must be buffered until it is complete. A prompt, such as `Go on? `, must not be. */
  mayWithhold(start: string): boolean {
    const text = withoutColour(start);
    return /\{\s*(?:\\*"|$)|^\s*"/.test(text) || (this.state !== "outside" && /^(?:[\s\d[\]}\x1b]|$)/.test(text));
  }

  /** Takes a line and `shown`, the part of it that would be relayed. Returns the text that can be relayed now. */
  take(line: string, shown: string): string {
    const text = withoutColour(line).trimEnd();
    const isMember = JSON_MEMBER_LINE.test(text);
    const isWhole = !isMember && SECRET_JSON_SIGNATURE.test(text) && !OUTPUTS_EVENT.test(text);
    if (this.isSplit || isWhole || (this.state === "withholding" && INTERLEAVED_ENTRY.test(text)))
      return this.withholdLine(text);
    if (this.state === "outside") {
      if (!isMember && !DOCUMENT_OPENING_LINE.test(text)) return shown;
      this.state = "holding";
      this.openingLength = isMember ? 0 : text.length;
    } else if (!isMember && !JSON_ELEMENT_LINE.test(text)) return this.release() + shown;
    const output = this.state === "holding" ? this.hold(text, shown) : "";
    return text.length === this.openingLength && /[}\]]$/.test(text) && !isMember ? output + this.release() : output;
  }

  /** Ends the open document, if any, and returns its buffered text. */
  release(): string {
    const { held } = this;
    [this.state, this.held, this.recent] = ["outside", "", ""];
    return held;
  }

  private withholdLine(text: string): string {
    const output = this.isSplit || this.state === "withholding" ? "" : this.release() + JSON_WITHHELD_NOTICE;
    this.isSplit = INTERLEAVED_ENTRY.test(text);
    return output;
  }

  private hold(text: string, shown: string): string {
    this.held += shown;
    this.recent = this.recent.slice(-SIGNATURE_LOOKBACK) + text.slice(Math.max(0, text.indexOf('"')));
    if (!SECRET_JSON_SIGNATURE.test(this.recent) && this.held.length <= MAX_BUFFERED_JSON) return "";
    this.release();
    this.state = "withholding";
    return JSON_WITHHELD_NOTICE;
  }
}
