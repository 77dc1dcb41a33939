import { stringify } from "../model/value.js";
import { printableJson } from "./printable.js";

/** The placeholder in a document for the list that `jsonWithList` fills in. */
export const LIST_PLACEHOLDER = "\0list";

/**
 * Writes a JSON document with one long list, an item at a time, because the whole may exceed the maximum string length.
 */
export function* jsonWithList<Item>(
  document: object,
  items: Iterable<Item>,
  toJson: (item: Item) => object,
): Generator<string> {
  const text = printableJson(stringify(document, 2));
  const at = text.lastIndexOf(stringify(LIST_PLACEHOLDER));
  const indent = `\n${/^ */.exec(text.slice(text.lastIndexOf("\n", at) + 1))?.[0]}`;
  yield `${text.slice(0, at)}[`;
  let comma = "";
  for (const item of items) {
    yield comma + `\n${printableJson(stringify(toJson(item), 2))}`.replaceAll("\n", `${indent}  `);
    comma = ",";
  }
  yield `${comma && indent}]${text.slice(at + stringify(LIST_PLACEHOLDER).length)}\n`;
}
