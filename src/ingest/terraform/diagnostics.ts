import { limitNote } from "../../model/coverage.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach, oneLine } from "../../model/text.js";
import { CHECK_FAILED, checkIn, failedCheckNote } from "../plan/notes.js";
import type { Sink } from "../sink.js";
import { listedErrors, parseDiagnostic } from "./diagnostic-text.js";
import { stageOfSummary } from "./inconsistency.js";

interface OpenDiagnostic {
  /** Empty for a consistency message that was pasted without its heading. */
  summary: string;
  isError: boolean;
  boxed: boolean;
  /** It is a list as Terraform 0.11 prints it, without the word `Error: `. */
  isOldList?: boolean;
  lines: string[];
  /** The lines without a bar since the box's last one. Null once a blank line has shown that they are not the box's. */
  overflow?: string[] | null;
  /** A terminal has broken its heading, so lines without a bar are the rest of its other lines too. */
  isWrapped?: boolean;
  size: number;
  at: Moment;
}

/** A heading that stands alone, because a terminal broke the line after it or the error has no summary. */
const UNTITLED = "Error:";
/** How the summaries of consistency errors end. */
const WHOLE_SUMMARY = /(?:apply|plan|object|identity|schema)$/;
/** What may be left before a heading: part of a box or of a colour code, a time, a stream's name, or `^C`. */
const LEFTOVER = String.raw`[|*]{0,2}|[^\0-\x7f]{1,4}\??|\[[\d;]{1,8}m|\[?\d[\d:.TZ/ -]{7,30}\]?|(?:\^C)+|(?:stderr|STDERR|terraform|tofu):`;
const DAMAGED_HEADING = new RegExp(String.raw`^(?:${LEFTOVER}) ?Error:\*{0,2}\s*(\S.*)`);
const HEADLESS = /^When (?:applying changes to|expanding the plan for)/;
const OLD_MISMATCH = /^\* ([\w.-]+): diffs didn't match during apply/;
/** A fence or a heading: the paste is over. */
const MARKDOWN = /^(?:```|#{2,6} )/;
const OLD_LIST = /^(?:\d+ error\(s\) occurred|Errors):$/;
const OVERRIDES = "Provider development overrides are in effect";
const OVERRIDE = / - (\S+\/([\w-]+)) in (.+?)(?= - \S+ in | $|$)/g;
/** The last line of every consistency message. */
const SIGN_OFF = /(?:^|issue )tracker\.$/;

/** An address that is longer than the window is wide is broken inside a name. */
function withWholeAddress(line: string): string {
  return /^with [^"]+,$/.test(line) ? `with ${line.slice("with ".length).replaceAll(" ", "")}` : line;
}

/** Collects the CLI's errors: boxed or plain, with rules missing, or shuffled with the warnings on standard output. */
export class DiagnosticReader {
  private open: OpenDiagnostic | undefined;
  /** Above one, two streams are being shuffled, or a closing rule was left out. */
  private boxes = 0;
  /** The last line was a bar alone, of a box whose heading has not come yet. */
  private awaitsHeading = false;
  /** The folder that `dev_overrides` gives for each provider, by its short name. */
  private readonly overrides = new Map<string, string>();

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  /** Takes a line that is part of a box, or the heading of a diagnostic. */
  begin(line: string): boolean {
    const { awaitsHeading } = this;
    this.awaitsHeading = line === "│" && !this.open?.boxed;
    if (line.startsWith("╷")) {
      this.boxes++;
      // A paste may have lost the box's line breaks.
      if (line.includes("│")) for (const part of line.split(/ ?(?=[│╵])/).slice(1)) this.begin(part);
    } else if (line.startsWith("╵")) {
      if (this.open?.isWrapped) this.rejoin();
      this.boxes = Math.max(0, this.boxes - 1);
      if (!this.boxes) this.end();
    } else if (line.startsWith("│")) {
      const text = line.slice(line[1] === " " ? 2 : 1);
      if (this.heading(this.open ? text : text.trimStart(), true)) return true;
      this.rejoin();
      this.append(text);
    } else return this.heading(line, awaitsHeading);
    return true;
  }

  /** Takes any other line, if a diagnostic without a box is open or the line is a damaged heading. */
  add(line: string): boolean {
    const open = this.open;
    if (!open) {
      const summary = line.includes("Error:") ? DAMAGED_HEADING.exec(line)?.[1] : undefined;
      return summary !== undefined && this.heading(`Error: ${summary}`, false);
    }
    if (open.boxed) {
      const { overflow = [] } = open;
      const fits = overflow && line.trim() !== "" && overflow.length < LIMITS.diagnosticLines;
      open.overflow = fits ? [...overflow, detach(line)] : null;
      return false;
    }
    if (MARKDOWN.test(line)) this.end();
    else if (open.summary === UNTITLED && !open.lines.length && line.trim()) open.summary = detach(line.trim());
    else this.append(line);
    return true;
  }

  /** Other output has resumed, which ends a diagnostic unless it is still expected to go on. */
  interrupt(): void {
    if (this.open && !this.open.boxed && !this.awaitsSignOff(this.open)) this.end();
  }

  end(): void {
    if (this.open?.summary === UNTITLED) this.rejoin();
    const open = this.open;
    this.open = undefined;
    if (open?.summary === OVERRIDES) this.noteOverrides(open.lines);
    if (open?.summary === CHECK_FAILED && !open.isError) this.noteFailedCheck(open);
    if (!open?.isError) return;
    const diagnostic = parseDiagnostic(open.summary, open.lines, open.boxed, open.at);
    if (!open.summary && !diagnostic.inconsistency) return;
    if (open.summary === UNTITLED) {
      const [first, ...rest] = diagnostic.detail.split("\n\n");
      diagnostic.summary = oneLine(first || "An error without a message");
      diagnostic.detail = rest.join("\n\n");
    }
    for (const [provider, folder] of this.overrides)
      if (new RegExp(`(?:/|terraform-provider-)${provider}\\b`).test(diagnostic.detail))
        diagnostic.override = { provider, folder };
    for (const error of listedErrors(diagnostic)) {
      // Other programs print such headings too, but name no resource under them.
      if (error.address || !open.isOldList) this.sink.emit({ type: "error", diagnostic: error });
    }
  }

  /** PowerShell breaks a box's long lines, and the pieces have no bar. That the box goes on shows whose they are. */
  private rejoin(): void {
    const open = this.open;
    if (!open) return;
    const rest = open.overflow?.join(" ");
    open.overflow = undefined;
    if (!rest) return;
    open.isWrapped ||= !open.lines.length && !WHOLE_SUMMARY.test(open.summary);
    // A consistency message has its own way to tell its lines from those shuffled among them.
    if (this.awaitsSignOff(open) && !open.isWrapped) return;
    if (open.lines.length) open.lines.push(withWholeAddress(`${open.lines.pop()} ${rest}`.trimStart()));
    else open.summary = open.summary === UNTITLED ? rest : `${open.summary} ${rest}`;
  }

  /** The condition's `error_message` is the paragraph after the source line and its snippet. */
  private noteFailedCheck({ lines, at }: OpenDiagnostic): void {
    const text = lines.join("\n").trim();
    const [first = "", second = ""] = text.split(/\n{2,}/, 2);
    const reason = /^on \S.* line \d/.test(first) ? second : first;
    this.sink.emit({ type: "note", note: failedCheckNote(checkIn(first), reason, at) });
  }

  private noteOverrides(lines: string[]): void {
    const list = lines.slice(lines.findIndex((line) => line.startsWith(" - ")));
    const text = list.slice(0, list.includes("") ? list.indexOf("") : undefined).join(" ");
    this.overrides.clear();
    for (const [, , provider = "", folder = ""] of text.matchAll(OVERRIDE)) this.overrides.set(provider, folder.trim());
  }

  private awaitsSignOff(open: OpenDiagnostic): boolean {
    return open.isError && (!open.summary || stageOfSummary(open.summary) !== undefined) && open.lines.length < 200;
  }

  private heading(text: string, boxed: boolean): boolean {
    const open = this.open;
    // `-compact-warnings` lists the summaries alone.
    if (text === `- ${CHECK_FAILED}`) {
      this.sink.emit({ type: "note", note: failedCheckNote(undefined, "", this.now()) });
      return true;
    }
    const isWarning = text.startsWith("Warning: ") || (boxed && text === "Warning:");
    if (isWarning && open?.isError && (this.boxes > 1 || this.awaitsSignOff(open))) return true;
    const mismatch = text.startsWith("* ") ? OLD_MISMATCH.exec(text) : null;
    if (mismatch?.[1]) {
      this.oldMismatch(detach(mismatch[1]), detach(text.slice(2)));
      return true;
    }
    if (!boxed && OLD_LIST.test(text) && (!open || open.summary.includes("applying plan"))) {
      this.open = { summary: detach(text), isError: true, boxed, isOldList: !open, lines: [], size: 0, at: this.now() };
      return true;
    }
    const headless =
      HEADLESS.test(text) && !(open && this.awaitsSignOff(open) && !open.lines.some((line) => HEADLESS.test(line)));
    if (!isWarning && !headless && !text.startsWith("Error: ") && text !== UNTITLED) return false;
    // A detail may quote another program's error.
    if (boxed && open?.boxed && this.boxes === 1 && open.lines.length > 0 && !headless && !this.awaitsSignOff(open)) {
      if (!stageOfSummary(text.slice("Error: ".length))) return false;
    }
    this.end();
    const summary = headless ? "" : detach(text.slice(text.indexOf(" ") + 1).trim());
    this.open = { summary, isError: !isWarning, boxed, lines: [], size: 0, at: this.now() };
    if (headless) this.append(text);
    return true;
  }

  /** Terraform 0.11's form of an inconsistent plan. */
  private oldMismatch(address: string, summary: string): void {
    if (/applying plan|error\(s\) occurred/.test(this.open?.summary ?? "")) this.open = undefined;
    const at = this.now();
    const inconsistency = { stage: "final-plan" as const, tolerated: false, address, problems: [], text: summary, at };
    this.sink.emit({
      type: "error",
      diagnostic: { summary, detail: "", address, inconsistency, source: "console", at },
    });
  }

  private append(text: string): void {
    const open = this.open;
    if (!open) return;
    open.size += text.length;
    if (open.size > LIMITS.record || open.lines.length >= LIMITS.diagnosticLines) {
      // One without a box has no end, and has only gathered what came after it.
      if (open.boxed && open.isError)
        this.sink.emit({ type: "note", note: limitNote("the rest of an error", LIMITS.diagnosticLines, open.at) });
      this.end();
      return;
    }
    open.lines.push(detach(text.trimEnd()));
    if (SIGN_OFF.test(text.trimEnd().slice(-20)) && this.awaitsSignOff(open)) this.end();
  }
}
