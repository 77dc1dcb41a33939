export type Fields = ReadonlyMap<string, string>;

const KEY = /[\w@.-]{1,200}=/y;
/** What may follow a value's closing quote: another field, a block, or the end. */
const AFTER_VALUE = / [\w@.-]{1,200}=|\n {2}[\w@.-]{1,200}=\n|\s*$/y;
/** The same where quotes inside values are raw, so that an XML attribute must not pass for a field. */
const AFTER_RAW_VALUE =
  / (?:tf_[\w.]{1,80}|(?:http|aws|rpc|net)\.[\w.]{1,200}|@\w{1,20}|timestamp|new_logger_warning|[A-Z][\w-]{1,80})=|\s*$/y;

function followedBy(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** Reads the quoted value whose first character is at `start`. Returns it, and the index after it. */
function readQuoted(text: string, start: number): [string, number] {
  let end = text.indexOf('"', start);
  let escaped = false;
  while (end > start && text.charCodeAt(end - 1) === 92) {
    escaped = true;
    end = text.indexOf('"', end + 1);
  }
  if (end >= 0 && followedBy(AFTER_VALUE, text, end + 1)) {
    const value = text.slice(start, end);
    // Only quotes are escaped, backslashes are not: JSON's own `\"` stands as `\\"`.
    return [escaped ? value.replaceAll('\\"', '"') : value, end + 1];
  }
  // Up to Terraform 1.5 nothing is escaped, and only what follows a quote tells whether it ends the value.
  while (end >= 0 && !followedBy(AFTER_RAW_VALUE, text, end + 1)) end = text.indexOf('"', end + 1);
  return end < 0 ? [text.slice(start), text.length] : [text.slice(start, end), end + 1];
}

const BLOCK_LINE = "\n  |";

function readBlock(text: string, start: number): [string, number] {
  const lines: string[] = [];
  let at = start;
  while (text.startsWith(BLOCK_LINE, at)) {
    const newline = text.indexOf("\n", at + 1);
    const end = newline < 0 ? text.length : newline;
    const line = text.slice(at + BLOCK_LINE.length + 1, text.startsWith("\\r", end - 2) ? end - 2 : end);
    // hclog spells out tabs and carriage returns, which here can only be indentation and line ends.
    lines.push(line.startsWith("\\t") ? line.replace(/^(?:\\t)+/, (tabs) => " ".repeat(tabs.length)) : line);
    at = end;
  }
  return [lines.join("\n"), at];
}

function readBare(text: string, start: number): [string, number] {
  const space = text.indexOf(" ", start);
  let end = space < 0 ? text.length : space;
  // A block starts with a line end and spaces.
  if (end > start && text.charCodeAt(end - 1) === 10) end--;
  return [text.slice(start, end), end];
}

/** Parses the `key=value` fields that make up `text`, in the quoting of any hclog version. */
export function parseFields(text: string): Fields {
  const fields = new Map<string, string>();
  let at = 0;
  for (;;) {
    while (text.charCodeAt(at) <= 32) at++;
    KEY.lastIndex = at;
    if (!KEY.test(text)) {
      // Skip what is no field, such as the rest of a value that a wrapper broke.
      at = text.indexOf(" ", at + 1);
      if (at < 0) return fields;
      continue;
    }
    const start = KEY.lastIndex;
    const first = text.charCodeAt(start);
    const isBlock = first === 10 && text.startsWith(BLOCK_LINE, start);
    const read = first === 34 ? readQuoted(text, start + 1) : isBlock ? readBlock(text, start) : readBare(text, start);
    fields.set(text.slice(at, start - 1), read[0]);
    at = read[1];
  }
}
