import { withoutColour } from "../ingest/wrappers/terminal.js";

export const WITHHELD =
  "tflog-scan: the JSON of a plan, a state or outputs holds secrets, and is neither shown nor scanned. Give a plan as --plan.\n";

/** Blanks and quotes as they are, or as a wrapper escapes them to repeat a whole output on one line. */
const BLANKS = String.raw`(?:\s|%0[AD]|\\[nr])*`;
const QUOTE = String.raw`\\{0,3}"`;
const key = (name: string): string => `"(?:${name})${QUOTE}${BLANKS}:${BLANKS}`;

/** What only the output of `show -json`, `state pull` or `output -json` has, be it sorted or a part that jq picked. */
const TELLTALE = new RegExp(
  [
    key("planned_values|resource_changes|output_changes|prior_state|root_module|test_plan|test_state"),
    key("sensitive_values|sensitive_attributes|before_sensitive|after_sensitive"),
    `${key("format_version")}${QUOTE}[\\d.]+${QUOTE},${BLANKS}\\\\{0,3}${key("terraform_version")}`,
    `${key("lineage")}${QUOTE}[\\da-f-]{36}`,
    `${key("sensitive")}true,${BLANKS}\\\\{0,3}${key("type|value")}`,
  ].join("|"),
);
/** The event of `apply -json` that lists the outputs. It leaves out the value of a sensitive one. */
const OUTPUTS_EVENT = /"@message":"Outputs: \d+"/;

// The lines of indented JSON, behind whatever a CI system or Terragrunt puts before them.
const VALUE = String.raw`(?:[{}[\]]{1,2}|".*"|-?\d[\d.eE+-]*|true|false|null),?$`;
const OPENING = /^(?:[^"={]*\s)?[{[]$/;
const MEMBER = new RegExp(String.raw`^[^"={]*"(?:[^"\\]|\\.){0,1000}":\s+${VALUE}`, "s");
const ELEMENT = new RegExp(String.raw`^(?:[^"={]*\s)?${VALUE}`, "s");
/** A log entry that was written into the middle of a long line. */
const TEAR = /\d\d:\d\d:\d\d\S{0,10} \[(?:TRACE|DEBUG|INFO|WARN|ERROR)\]|.\{"@(?:level|caller)":/;

/** An indented document that is longer than this is withheld, whatever it is. */
const MOST_HELD = 1024 * 1024;
/** A telltale spans no more than this of the lines before the one that completes it. */
const CONTEXT = 200;

/**
 * Takes a plan's, a state's or the outputs' JSON out of the console's lines. Other JSON, such as an API's answer in an
 * error, passes unchanged, but is held back until its end shows that.
 */
export class JsonGate {
  private state: "outside" | "holding" | "withholding" = "outside";
  /** The next line is the rest of one that was withheld. */
  private isTorn = false;
  private held = "";
  private recent = "";
  /** The length of the line that opened the document, which that of its last line equals. */
  private openingLength = 0;

  /** Whether a line that has no end yet must wait for it. A question, such as `Go on? `, must not. */
  mayWithhold(start: string): boolean {
    const text = withoutColour(start);
    return /\{\s*(?:\\*"|$)|^\s*"/.test(text) || (this.state !== "outside" && /^(?:[\s\d[\]}\x1b]|$)/.test(text));
  }

  /** Takes a line, with `shown` for what would be passed on of it, and returns what may be passed on now. */
  take(line: string, shown: string): string {
    const text = withoutColour(line).trimEnd();
    const isMember = MEMBER.test(text);
    const isWhole = !isMember && TELLTALE.test(text) && !OUTPUTS_EVENT.test(text);
    if (this.isTorn || isWhole || (this.state === "withholding" && TEAR.test(text))) return this.withholdLine(text);
    if (this.state === "outside") {
      if (!isMember && !OPENING.test(text)) return shown;
      this.state = "holding";
      this.openingLength = isMember ? 0 : text.length;
    } else if (!isMember && !ELEMENT.test(text)) return this.release() + shown;
    const said = this.state === "holding" ? this.hold(text, shown) : "";
    return text.length === this.openingLength && /[}\]]$/.test(text) && !isMember ? said + this.release() : said;
  }

  /** Ends the document, if one is open, and returns what was held of it. */
  release(): string {
    const { held } = this;
    [this.state, this.held, this.recent] = ["outside", "", ""];
    return held;
  }

  private withholdLine(text: string): string {
    const said = this.isTorn || this.state === "withholding" ? "" : this.release() + WITHHELD;
    this.isTorn = TEAR.test(text);
    return said;
  }

  private hold(text: string, shown: string): string {
    this.held += shown;
    this.recent = this.recent.slice(-CONTEXT) + text.slice(Math.max(0, text.indexOf('"')));
    if (!TELLTALE.test(this.recent) && this.held.length <= MOST_HELD) return "";
    this.release();
    this.state = "withholding";
    return WITHHELD;
  }
}
