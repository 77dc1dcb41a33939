import { joinedLines } from "../../model/text.js";
import { type Fields, fieldParser } from "../hclog/fields.js";

export const NO_FIELDS: Fields = new Map();

const parseFields = fieldParser();
const FIELD_BLOCK = /^ {2}(?:\||[\w@.-]{1,200}=$| [\w@.-]{1,200}=)/;
/** The fields that the plugin SDK and Terraform add. They are the only reliable sign that a text has fields. */
const SDK_FIELD_START = / (?:timestamp="?\d{4}-|@caller=|@module=|tf_(?:rpc|req_id|provider_addr|resource_type)=)/;
const COLON_BEFORE_FIELD = /:(?= [\w@.-]{1,200}=|\n {2}[\w@.-]{1,200}=\n)/g;
/** One field. An unquoted value that ends in a colon does not match, because that colon ends the message. */
const ONE_FIELD = /\s+[\w@.-]+=(?:"(?:[^"\\]|\\+.)*"(?!\S)|(?:\n {2}\|.*)+|(?!")\S*(?<!:)(?!\S))|\s+$/y;
/** If more colons than this precede a `name=`, only the last ones are tried, which still finds the usual fields. */
const MAX_COLON_CANDIDATES = 50;

/** Whether a line is part of the blocks in which hclog writes values that span lines. */
export function isFieldBlockLine(text: string): boolean {
  return FIELD_BLOCK.test(text);
}

export function hasSdkField(text: string): boolean {
  return SDK_FIELD_START.test(text);
}

function holdsOnlyFields(text: string): boolean {
  ONE_FIELD.lastIndex = 0;
  while (ONE_FIELD.lastIndex < text.length) if (!ONE_FIELD.test(text)) return false;
  return true;
}

/** The index of the colon between a message and its fields; -1 if there is none. */
function colonBeforeFields(text: string): number {
  const known = text.search(SDK_FIELD_START);
  if (known < 0) return -1;
  const starts = Array.from(text.slice(0, known + 40).matchAll(COLON_BEFORE_FIELD), ({ index }) => index)
    .filter((index) => index < known)
    .slice(-MAX_COLON_CANDIDATES);
  // Up to Terraform 1.5, quotes inside values are not escaped, so possibly no candidate is followed by valid fields.
  return starts.find((index) => holdsOnlyFields(text.slice(index + 1, known))) ?? starts[0] ?? known;
}

/** Removes the fields from the end of `lines` and returns them. The fields start at or after line `from`. */
export function takeFields(lines: string[], from: number): Fields {
  const text = joinedLines(lines.slice(from));
  const colon = colonBeforeFields(text);
  if (colon < 0) return NO_FIELDS;
  lines.length = from;
  for (const line of text.slice(0, colon).split("\n")) lines.push(line);
  return parseFields(text.slice(colon + 1));
}
