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
  /** Whether this is an error list in Terraform 0.11's format, which has no `Error: ` prefix. */
  isOldList?: boolean;
  lines: string[];
  /** The lines without a `│` since the last line of the box. Null once a blank line shows that they are unrelated. */
  overflow?: string[] | null;
  /** Whether the terminal wrapped the heading. If so, later lines without a `│` are wrapped lines of the box too. */
  isWrapped?: boolean;
  size: number;
  at: Moment;
}

/** A heading with no summary, either because the terminal wrapped the line there or because the error has none. */
const UNTITLED = "Error:";
/** How the summaries of consistency errors end. */
const WHOLE_SUMMARY = /(?:apply|plan|object|identity|schema)$/;
/** Debris that may precede a heading: part of a box or a colour code, a timestamp, a stream name, or `^C`. */
const HEADING_DEBRIS = String.raw`[|*]{0,2}|[^\0-\x7f]{1,4}\??|\[[\d;]{1,8}m|\[?\d[\d:.TZ/ -]{7,30}\]?|(?:\^C)+|(?:stderr|STDERR|terraform|tofu):`;
const DAMAGED_HEADING = new RegExp(String.raw`^(?:${HEADING_DEBRIS}) ?Error:\*{0,2}\s*(\S.*)`);
const HEADLESS = /^When (?:applying changes to|expanding the plan for)/;
const OLD_MISMATCH = /^\* ([\w.-]+): diffs didn't match during apply/;
/** A Markdown code fence or heading, which marks the end of pasted output. */
const MARKDOWN = /^(?:```|#{2,6} )/;
const OLD_LIST = /^(?:\d+ error\(s\) occurred|Errors):$/;
const OVERRIDES = "Provider development overrides are in effect";
const OVERRIDE = / - (\S+\/([\w-]+)) in (.+?)(?= - \S+ in | $|$)/g;
/** The last line of every consistency message. */
const SIGN_OFF = /(?:^|issue )tracker\.$/;

/** Rejoins a `with ADDRESS,` line. An address wider than the terminal is wrapped in the middle of a name. */
function rejoinAddress(line: string): string {
  return /^with [^"]+,$/.test(line) ? `with ${line.slice("with ".length).replaceAll(" ", "")}` : line;
}

/** Collects the CLI's errors: boxed or plain, with box borders missing, or interleaved with warnings from stdout. */
export class DiagnosticReader {
  private open: OpenDiagnostic | undefined;
  /** The number of open boxes. More than one means that two streams are interleaved, or a closing `╵` is missing. */
  private boxes = 0;
  /** Whether the previous line was a lone `│` of a box whose heading has not appeared yet. */
  private awaitsHeading = false;
  /** The `dev_overrides` directory of each provider, keyed by the provider's short name. */
  private readonly overrides = new Map<string, string>();

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  /** Reads a line that is part of a box, or the heading of a diagnostic. Returns false for any other line. */
  begin(line: string): boolean {
    const { awaitsHeading } = this;
    this.awaitsHeading = line === "│" && !this.open?.boxed;
    if (line.startsWith("╷")) {
      this.boxes++;
      // Pasted text may have lost the box's line breaks.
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

  /** Reads any other line. Returns true if an unboxed diagnostic is open or the line is a damaged heading. */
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

  /** Called when other output resumes. Ends the open diagnostic, unless more of it is expected. */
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
      // Other programs print Terraform 0.11's list headings too, but they name no resource under them.
      if (error.address || !open.isOldList) this.sink.emit({ type: "error", diagnostic: error });
    }
  }

  /**
   * Rejoins box lines that PowerShell wrapped. The wrapped parts have no `│`, so only the next line of the box shows
   * that they belong to it.
   */
  private rejoin(): void {
    const open = this.open;
    if (!open) return;
    const rest = open.overflow?.join(" ");
    open.overflow = undefined;
    if (!rest) return;
    open.isWrapped ||= !open.lines.length && !WHOLE_SUMMARY.test(open.summary);
    // `findInconsistency` separates a consistency message from interleaved lines by itself.
    if (this.awaitsSignOff(open) && !open.isWrapped) return;
    if (open.lines.length) open.lines.push(rejoinAddress(`${open.lines.pop()} ${rest}`.trimStart()));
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

  /** Reports an inconsistent plan in Terraform 0.11's format. */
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
      // An unboxed error has no end marker, so it only reached the limit by collecting unrelated output.
      if (open.boxed && open.isError)
        this.sink.emit({ type: "note", note: limitNote("the rest of an error", LIMITS.diagnosticLines, open.at) });
      this.end();
      return;
    }
    open.lines.push(detach(text.trimEnd()));
    if (SIGN_OFF.test(text.trimEnd().slice(-20)) && this.awaitsSignOff(open)) this.end();
  }
}
