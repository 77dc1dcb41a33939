import { LIMITS } from "../../model/limits.js";
import { sharedCopy } from "../../model/text.js";

export type Fields = ReadonlyMap<string, string>;

/** A value with an unambiguous end: unquoted, or quoted without escapes and followed by another field. */
const SIMPLE_VALUE = String.raw`(?:[^ "\n][^ ]*|"[^"\\]*"(?= [\w@.-]+=))`;
/** What may follow a value's closing quote: another field, a block, or the end. */
const AFTER_VALUE = / [\w@.-]+=|\n {2}[\w@.-]+=\n|\s*$/y;
/**
 * Like `AFTER_VALUE`, for logs that do not escape quotes inside values. It accepts only known field names, so that an
 * XML attribute is not mistaken for a field.
 */
const AFTER_RAW_VALUE =
  / (?:tf_[\w.]{1,80}|(?:http|aws|rpc|net)\.[\w.]{1,200}|@\w{1,20}|timestamp|new_logger_warning|[A-Z][\w-]{1,80})=|\s*$/y;

function followedBy(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function endsRawValue(text: string, quote: number): boolean {
  // Inside JSON a quote is never followed by `name=`, so after JSON any field name is accepted.
  const endsJson = "}]\n".includes(text.charAt(quote - 1));
  return followedBy(endsJson ? AFTER_VALUE : AFTER_RAW_VALUE, text, quote + 1);
}

const BLOCK_LINE = "\n  |";
const MAX_FIELD_NAME_LENGTH = 200;

/** Each `read` method returns the value at the cursor and moves the cursor past it. */
class FieldReader {
  private at = 0;
  constructor(
    private readonly text: string,
    private readonly namePattern: RegExp,
  ) {}

  fields(): Fields {
    const { text } = this;
    const fields = new Map<string, string>();
    for (let name = this.nextName(); name && fields.size < LIMITS.fields; name = this.nextName()) {
      const first = this.at < text.length ? text.charCodeAt(this.at) : 0;
      const isBlock = first === 10 && text.startsWith(BLOCK_LINE, this.at);
      fields.set(name, first === 34 ? this.readQuoted() : isBlock ? this.readBlock() : this.readBare());
    }
    return fields;
  }

  /** Moves to the next field's value, and returns its name; "" at the end. */
  private nextName(): string {
    const { text, namePattern } = this;
    // Skip text that is not a field, such as the rest of a value that a wrapper split.
    for (let { at } = this; at >= 0; at = text.indexOf(" ", at + 1)) {
      while (at < text.length && text.charCodeAt(at) <= 32) at++;
      namePattern.lastIndex = at;
      if (!namePattern.test(text)) continue;
      const end = namePattern.lastIndex - 1;
      let start = end;
      while (start > at && text.charCodeAt(start - 1) !== 32) start--;
      if (end - start > MAX_FIELD_NAME_LENGTH) continue;
      this.at = end + 1;
      return sharedCopy(text.slice(start, end));
    }
    return "";
  }

  private readQuoted(): string {
    const { text } = this;
    const start = this.at + 1;
    let end = text.indexOf('"', start);
    let escaped = false;
    while (end > start && text.charCodeAt(end - 1) === 92) {
      escaped = true;
      end = text.indexOf('"', end + 1);
    }
    if (end < 0 || !followedBy(AFTER_VALUE, text, end + 1)) {
      // Up to Terraform 1.5 nothing is escaped, so only the text after a quote shows whether the value ends there.
      escaped = false;
      while (end >= 0 && !endsRawValue(text, end)) end = text.indexOf('"', end + 1);
      if (end < 0) end = text.length;
    }
    this.at = end + 1;
    const value = text.slice(start, end);
    // hclog escapes quotes but not backslashes, so a `\"` inside JSON is logged as `\\"`.
    return escaped ? value.replaceAll('\\"', '"') : value;
  }

  private readBlock(): string {
    const { text } = this;
    const lines: string[] = [];
    while (text.startsWith(BLOCK_LINE, this.at)) {
      const newline = text.indexOf("\n", this.at + 1);
      const end = newline < 0 ? text.length : newline;
      const line = text.slice(this.at + BLOCK_LINE.length + 1, text.startsWith("\\r", end - 2) ? end - 2 : end);
      // hclog writes tabs and carriage returns as `\t` and `\r`. Here they can only be indentation and line ends.
      lines.push(line.startsWith("\\t") ? line.replace(/^(?:\\t)+/, (tabs) => " ".repeat(tabs.length)) : line);
      this.at = end;
    }
    return lines.join("\n");
  }

  private readBare(): string {
    const { text, at } = this;
    const space = text.indexOf(" ", at);
    let end = space < 0 ? text.length : space;
    // A block starts with a line end and spaces.
    if (end > at && text.charCodeAt(end - 1) === 10) end--;
    this.at = end;
    return text.slice(at, end);
  }
}

/**
 * Returns a parser for `key=value` fields, in the quoting style of any hclog version. The parser may skip fields whose
 * names do not start with the regex source `wanted`, which halves the work for an HTTP entry.
 */
export function fieldParser(wanted = ""): (text: string) => Fields {
  const namePattern = new RegExp(String.raw`(?:(?!${wanted})[\w@.-]+=${SIMPLE_VALUE} +){0,50}[\w@.-]+=`, "y");
  return (text) => new FieldReader(text, namePattern).fields();
}
