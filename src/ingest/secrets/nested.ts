import { isDescription } from "./names.js";
import { readQuoted } from "./quoted.js";

/** Receives a string nested below a secret's name, its start index, and its own key ("" if it has none). */
export type LeafVisitor = (value: string, start: number, key: string) => void;

/** After this much text without a string, assume that the value was cut off and the rest is unrelated log output. */
const LONGEST_GAP = 2_000;
/** Each nested name rereads its value, so this depth limit bounds how often the same text is read. */
const MAX_SECRET_NESTING = 20;
const QUOTE_OR_BRACKET = /\\{0,7}"|[[\]{}]/g;
const AFTER_KEY = / {0,80}(?::(?! timestamp=)|=)/y;
/** An unquoted key, as in HCL and Go dumps. */
const UNQUOTED_KEY_BEFORE = /(?<=([A-Za-z][\w-]{0,80}) {0,80}[:=] ?(?:cty\.\w{1,12}\()?)/y;
/** Matches after an hclog field name or in a Terraform plan comment. Strings there are not part of the value. */
const BESIDE_VALUE = /(?<=(?:[ :] ?[\w@.-]{1,80}=| # [^\n]{0,200}))/y;

function execAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/**
 * Reads the list or object that opens at `start`, in JSON, escaped JSON, HCL or a Go dump, with any line prefix.
 * Returns where it ends. A string is skipped if `skips` returns true for the keys that lead to it.
 */
export function readBrackets(
  text: string,
  start: number,
  leaf: LeafVisitor,
  skips = (path: string[]): boolean => path.some(isDescription),
): number {
  const keys: string[] = [];
  let key = "";
  let quote = "";
  let at = start;
  let lastString = start;
  do {
    const { 0: delimiter, index } = execAt(QUOTE_OR_BRACKET, text, at) ?? { index: text.length };
    // A quote with fewer backslashes than the first quote ends the outer string that contains the value.
    if (!delimiter || index > lastString + LONGEST_GAP || (delimiter.endsWith('"') && delimiter.length < quote.length))
      return at;
    at = index + delimiter.length;
    key ||= execAt(UNQUOTED_KEY_BEFORE, text, index)?.[1] ?? "";
    const quoted = readQuoted(text, index);
    if (quoted) {
      at = lastString = quoted.end;
      if (execAt(BESIDE_VALUE, text, index)) {
        key = "";
        continue;
      }
      quote ||= delimiter;
      const isKey = execAt(AFTER_KEY, text, at) !== null;
      const path = [...keys, key].filter(Boolean);
      if (!isKey && !skips(path)) leaf(quoted.value, quoted.start, path.at(-1) ?? "");
      key = isKey ? quoted.value : text.startsWith(" -> ", at) ? key : "";
    } else {
      if (delimiter === "{" || delimiter === "[") keys.push(keys.length ? key : "");
      else keys.pop();
      key = "";
    }
  } while (keys.length > 0 && keys.length < MAX_SECRET_NESTING);
  return at;
}

const TAG = /(?:<|&lt;|\\{1,4}u003c)(\/?)([\w:.-]{1,120})[^<>&\\]{0,200}?(\/?)(?:>|&gt;|\\{1,4}u003e)/g;
const CDATA = /<!\[CDATA\[([\s\S]*?)(?:\]\]>|$)/y;

/** Reads the content of an XML element from `start`, also in XML that is escaped as text. */
export function readElement(text: string, start: number, leaf: LeafVisitor): void {
  const literal = execAt(CDATA, text, start)?.[1];
  if (literal !== undefined) {
    leaf(literal.trim(), start + "<![CDATA[".length, "");
    return;
  }
  const open: string[] = [];
  let at = start;
  for (let isLeaf = true; open.length < MAX_SECRET_NESTING; ) {
    const tag = execAt(TAG, text, at);
    // Without a closing tag, the name was a placeholder in prose, such as `--token <token>`.
    if (!tag || (tag.index > at + LONGEST_GAP && !(tag[1] && isLeaf))) break;
    const [whole, closes, name = "", isEmpty] = tag;
    if (closes && isLeaf && !open.some(isDescription)) leaf(text.slice(at, tag.index).trim(), at, open.at(-1) ?? "");
    if (closes && open.pop() === undefined) return;
    if (!closes && !isEmpty) open.push(/^(?:item|member)$/.test(name) ? "" : name);
    isLeaf = !closes && !isEmpty;
    at = tag.index + whole.length;
  }
}

/** A literal or escaped line break, then any log prefix or hclog block margin. Captures the indentation after that. */
const YAML_LINE_START =
  /(?:(?:\\{1,7}r)?\\{1,7}n|(?:: timestamp=\S+)?\r?\n(?:[^\n]{0,120}terraform-provider-[^\s:]{1,200}: | {2}\| )?)( *)/y;
/** The end of a line. An escaped line also ends where its enclosing string ends. */
const YAML_LINE_END = {
  plain: /: timestamp=|[\r\n]|$/g,
  escaped: /\\{1,7}[rn]|(?<!\\)"|\\{1,3}"(?=[,}\]]\\{0,3}["}\]])|[\r\n]|$/g,
};
const YAML_MEMBER = /^((?:- )?(?:\\{0,7}"?([\w.-]+)\\{0,7}"?:(?: +|$))?(?:\\{0,7}["'])?)(.*?)(?:\\{0,7}["'])?$/;

/** Matches after a YAML key, and captures the key's indentation, including any list dash. */
const INDENTATION =
  /(?<=(?:^|\n(?: {2}\| )?|\\n|": ?"|terraform-provider-\S{1,200}: )( {0,200}(?:- )?)\\{0,7}"?[\w.-]{1,120}\\{0,7}"?: {0,3})([|>][-+]?\d?)?(?=\\{1,7}[rn]|\r?\n|: timestamp=)/y;

/**
 * Reads the lines under a YAML key whose colon is just before `start`: the text of a `|` or `>` block, or else members
 * and list items. Returns false if no such block starts there.
 */
export function readIndented(text: string, start: number, leaf: LeafVisitor, skips = isDescription): boolean {
  const [indicator, { length: indent } = "", isText] = execAt(INDENTATION, text, start) ?? [];
  if (indicator === undefined) return false;
  let at = start + indicator.length;
  let skippedIndent = Number.POSITIVE_INFINITY;
  for (let line = execAt(YAML_LINE_START, text, at); line; line = execAt(YAML_LINE_START, text, at)) {
    const [opening, { length: depth } = ""] = line;
    const from = at + opening.length;
    const end = execAt(YAML_LINE_END[opening.startsWith("\\") ? "escaped" : "plain"], text, from);
    const content = text.slice(from, end?.index);
    if (content && depth <= indent && (isText || depth < indent || !content.startsWith("- "))) break;
    at = from + content.length;
    if (!content || depth > skippedIndent) continue;
    const [, lead = "", key = "", value = ""] = isText ? [content, "", "", content] : (YAML_MEMBER.exec(content) ?? []);
    skippedIndent = skips(key) ? depth + (content.startsWith("- ") ? 2 : 0) : Number.POSITIVE_INFINITY;
    if (value && !skips(key) && !/^[|>][-+]?$/.test(value)) leaf(value, from + lead.length, key);
  }
  return true;
}
