import { LIMITS } from "../../model/limits.js";
import { LOG_MARK, type TerragruntRecord } from "./terragrunt-formats.js";

const TERRAGRUNT_LEVEL_FIELD = String.raw`\b(?:std(?:out|err|o|e)?|trace?|trc|deb(?:ug?)?|info?|wa?rn|err(?:or?)?)\b`;
const TERRAGRUNT_TIME_FIELD = String.raw`(?:\d{4}-\d\d-\d\d[A-Z ]{1,5})?\d\d:\d\d[\d:.+Z-]{0,20}|\[\d{4}\]`;
const TIME_OR_LEVEL_FIELD = new RegExp(`(${TERRAGRUNT_TIME_FIELD}|${TERRAGRUNT_LEVEL_FIELD} *)`, "i");
/** A CI workflow that prints `TF_LOG: DEBUG` also contains `LOG_MARK`, so learn formats only from these entries. */
const FORMAT_SAMPLE_ENTRY = /^(.{0,500}?)TF_LOG: (?:(?:Terraform|OpenTofu) version: |provider[.:])/;

interface Prefix {
  pattern: RegExp;
  unit: string;
}

/** Regex source for a time or a level. A padded level is matched at fixed width, to keep the message's indentation. */
function patternOf(part: string): string {
  if (/\d/.test(part)) return `(?:${TERRAGRUNT_TIME_FIELD})`;
  const padding = part.length - part.trimEnd().length;
  return padding > 1
    ? `(?=(?<level>${TERRAGRUNT_LEVEL_FIELD})).{${part.length}}`
    : `(?<level>${TERRAGRUNT_LEVEL_FIELD}) {${padding}}`;
}

/**
 * Reads a `--log-custom-format`, inferred from the text before `LOG_MARK`. Everything in that text except the time and
 * the level identifies the unit.
 */
export class CustomFormat {
  private readonly prefixes: Prefix[] = [];

  read(text: string): TerragruntRecord | undefined {
    if (text.includes(LOG_MARK)) this.learn(text);
    for (const { pattern, unit } of this.prefixes) {
      const match = pattern.exec(`${text.slice(0, 500)}    `);
      if (!match) continue;
      const clock = /\d\d:\d\d:\d\d\.\d{3}/.exec(match[0])?.[0];
      const level = match.groups?.level?.toUpperCase() ?? "";
      const message = text.slice(match[0].length);
      return { stamp: clock && `1970-01-01T${clock}Z`, level, unit, isRelayed: true, message };
    }
    return undefined;
  }

  private learn(text: string): void {
    const start = FORMAT_SAMPLE_ENTRY.exec(text)?.[1];
    // Past this limit, the log reader also stops separating units, and reports that in a note.
    if (start === undefined || this.prefixes.length > LIMITS.sources) return;
    if (this.prefixes.some(({ pattern }) => pattern.exec(text)?.[0] === start)) return;
    const parts = start.split(TIME_OR_LEVEL_FIELD);
    const source = parts
      .map((part, index) => (index % 2 ? patternOf(part) : part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")))
      .join("")
      .replace(/(?<=\(\?<level>.*)\(\?<level>/g, "(?:");
    const fixed = parts.filter((_, index) => index % 2 === 0).join(" ");
    const unit = this.prefixes.length ? (/\[([^\]]+)\]/.exec(fixed)?.[1] ?? fixed).trim() : "";
    this.prefixes.push({ pattern: new RegExp(`^${source}`, "i"), unit });
    // One unit's prefix may begin with the whole of another's.
    this.prefixes.sort((one, other) => other.pattern.source.length - one.pattern.source.length);
  }
}
