import { LIMITS } from "../../model/limits.js";
import { sharedCopy } from "../../model/text.js";

export type Fields = ReadonlyMap<string, string>;

/** A value whose end is plain to see. */
const SIMPLE_VALUE = String.raw`(?:[^ "\n][^ ]*|"[^"\\]*"(?= [\w@.-]+=))`;
/** What may follow a value's closing quote: another field, a block, or the end. */
const AFTER_VALUE = / [\w@.-]+=|\n {2}[\w@.-]+=\n|\s*$/y;
/** The same where quotes inside values are raw, so that an XML attribute must not pass for a field. */
const AFTER_RAW_VALUE =
  / (?:tf_[\w.]{1,80}|(?:http|aws|rpc|net)\.[\w.]{1,200}|@\w{1,20}|timestamp|new_logger_warning|[A-Z][\w-]{1,80})=|\s*$/y;

function followedBy(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function endsRawValue(text: string, quote: number): boolean {
  // No string inside JSON is followed by a name and `=`.
  const endsJson = "}]\n".includes(text.charAt(quote - 1));
  return followedBy(endsJson ? AFTER_VALUE : AFTER_RAW_VALUE, text, quote + 1);
}

const BLOCK_LINE = "\n  |";
const MAX_FIELD_NAME_LENGTH = 200;

/** Each `read` method takes the value at the cursor, and moves past it. */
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
    // What is no field is skipped, such as the rest of a value that a wrapper broke.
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
      // Up to Terraform 1.5 nothing is escaped, and only what follows a quote tells whether it ends the value.
      escaped = false;
      while (end >= 0 && !endsRawValue(text, end)) end = text.indexOf('"', end + 1);
      if (end < 0) end = text.length;
    }
    this.at = end + 1;
    const value = text.slice(start, end);
    // Only quotes are escaped, backslashes are not: JSON's own `\"` stands as `\\"`.
    return escaped ? value.replaceAll('\\"', '"') : value;
  }

  private readBlock(): string {
    const { text } = this;
    const lines: string[] = [];
    while (text.startsWith(BLOCK_LINE, this.at)) {
      const newline = text.indexOf("\n", this.at + 1);
      const end = newline < 0 ? text.length : newline;
      const line = text.slice(this.at + BLOCK_LINE.length + 1, text.startsWith("\\r", end - 2) ? end - 2 : end);
      // hclog spells out tabs and carriage returns, which here can only be indentation and line ends.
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
 * Returns a parser of the `key=value` fields that make up a text, in the quoting of any hclog version. It may leave out
 * those whose name does not start as the pattern `wanted` says, which halves the work for an HTTP entry.
 */
export function fieldParser(wanted = ""): (text: string) => Fields {
  const namePattern = new RegExp(String.raw`(?:(?!${wanted})[\w@.-]+=${SIMPLE_VALUE} +){0,50}[\w@.-]+=`, "y");
  return (text) => new FieldReader(text, namePattern).fields();
}
