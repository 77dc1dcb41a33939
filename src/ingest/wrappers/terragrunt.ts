import { LIMITS } from "../../model/limits.js";
import { CustomFormat } from "./terragrunt-custom.js";
import { LOG_MARK, type TerragruntRecord, terragruntRecord } from "./terragrunt-formats.js";
import { type LineContext, prefix, type Wrapper } from "./wrapper.js";

const OLDER_ERROR = /^(?:ERRO\[\d+\] |time=\S{1,40} level=error msg=)/;
/**
 * Terragrunt repeats all of Terraform's standard error on a failure or retry, sometimes without the level's brackets.
 */
const QUOTED_ENTRY = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\S{1,6} \[?(?:TRACE|DEBUG|INFO|WARN|ERROR)\b|\{"@level":"/;
/** Matches the start of a message that Terraform prints for the user on standard error. */
const CONSOLE_MESSAGE_START = /^(?:[╷│╵]|!!!|(?:panic|Error|Warning|Usage): |(?:OpenTofu|[A-Z][a-z]+) [a-z])/;
const RELAYED_LOG_LEVELS = new Set(["TRACE", "DEBUG", "INFO", "WARN", "ERROR"]);

/** Older versions put only the unit's path before each line. */
export const terragruntPath = prefix(/^\[(?<unit>\.{0,2}\/[^\]]{1,500})\](?: |$)/);

class TerragruntLayer {
  private readonly custom = new CustomFormat();
  /** The kind of Terragrunt's last own message, for as long as lines without a prefix may continue that message. */
  private ownMessageKind: "error" | "quote" | "other" | undefined;
  /** The error continues with a hook's output, which is not indented. */
  private outputFollows = false;
  private sawDebug = false;
  private sawStderr = false;
  /** The units whose last line on standard error was part of the log. */
  private readonly logging = new Set<string>();
  /** The start of a line whose end is in a later message, by unit and stream. */
  private readonly unfinished = new Map<string, string>();
  private sawLineEnd = false;

  readonly peel = (text: string, context: LineContext): string | undefined => {
    const record = terragruntRecord(text) ?? this.custom.read(text);
    if (!record) return this.unprefixed(text, context);
    context.unit = record.unit;
    if (!record.isRelayed) return this.ownMessage(text, record, context);
    this.ownMessageKind = undefined;
    context.stdout = record.level === "STDOUT";
    this.sawStderr ||= !context.stdout;
    const { message, level, stamp, withMessage } = record;
    if (message.startsWith(LOG_MARK)) {
      this.sawDebug ||= level === "DEBUG";
      this.logging.add(record.unit);
      const header = `[${RELAYED_LOG_LEVELS.has(level) ? level : "DEBUG"}]`.padEnd(7);
      return `${stamp ? `${stamp} ` : ""}${header} ${message.slice(LOG_MARK.length)}`;
    }
    if (withMessage) {
      context.carried = { lines: this.wholeLines(record), rewrap: withMessage };
      return undefined;
    }
    if (!this.sawDebug && message.startsWith("  | ")) context.firstOrphanLine ||= context.line;
    // Terragrunt splits a line that spans two of its reads, and the second piece has no `LOG_MARK`.
    if (CONSOLE_MESSAGE_START.test(message)) this.logging.delete(record.unit);
    context.withheld = (level === "STDERR" && this.logging.has(record.unit)) || QUOTED_ENTRY.test(message);
    return message;
  };

  private ownMessage(text: string, record: TerragruntRecord, context: LineContext): string | undefined {
    const quoteAt = record.message.search(QUOTED_ENTRY);
    const message = quoteAt < 0 ? record.message : record.message.slice(0, quoteAt).trimEnd();
    if (quoteAt >= 0)
      context.shown = record.withMessage?.(message) ?? text.slice(0, message.length - record.message.length);
    context.droppedConsole = true;
    this.ownMessageKind = quoteAt >= 0 ? "quote" : record.level === "ERROR" ? "error" : "other";
    if (record.level !== "ERROR") return undefined;
    // Terragrunt may fail on one unit after another succeeded, so keep an error without a unit out of that unit's run.
    if (!this.sawStderr && !record.unit && OLDER_ERROR.test(text)) context.unit = "terragrunt";
    context.ownError = { text: message, startsMessage: true };
    this.outputFollows = message.startsWith('Hook "') && message.endsWith(":");
    return undefined;
  }

  private unprefixed(text: string, context: LineContext): string | undefined {
    if (OLDER_ERROR.test(text)) {
      context.unit = "terragrunt";
      const message = text.replace(OLDER_ERROR, "");
      return this.ownMessage(text, { stamp: undefined, level: "ERROR", unit: "", isRelayed: false, message }, context);
    }
    if (context.unit === "terragrunt") context.unit = "";
    if (!this.ownMessageKind) return text;
    this.outputFollows &&= text !== "" && this.ownMessageKind === "error";
    if (text !== "" && !this.outputFollows && !/^[\s*]|^exit status \d+$/.test(text)) this.ownMessageKind = undefined;
    else if (QUOTED_ENTRY.test(text)) this.ownMessageKind = "quote";
    else if (this.ownMessageKind === "quote" && text.startsWith("* ")) this.ownMessageKind = "error";
    // An error that Terraform already printed is shown again, as it would be without tflog-scan, but is parsed once.
    context.droppedConsole = this.ownMessageKind === "error";
    if (this.ownMessageKind === "error") context.ownError = { text, startsMessage: false };
    return this.ownMessageKind === "quote" || (this.ownMessageKind === "error" && this.sawStderr) ? undefined : text;
  }

  private wholeLines({ unit, level, message }: TerragruntRecord): string[] {
    // Older versions put one line in each message, without a line end.
    this.sawLineEnd ||= message.includes("\n");
    if (!this.sawLineEnd) return [message];
    const stream = `${level} ${unit}`;
    const lines = ((this.unfinished.get(stream) ?? "") + message).split("\n");
    const rest = (lines.at(-1)?.length ?? 0) > LIMITS.line ? "" : lines.pop();
    if (rest) this.unfinished.set(stream, rest);
    else this.unfinished.delete(stream);
    return lines;
  }
}

/** Terragrunt replaces an entry's time and level with its own, and marks the lines of each unit. */
export const terragrunt: Wrapper = () => new TerragruntLayer().peel;
