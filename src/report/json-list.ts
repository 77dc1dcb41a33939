import { stringify } from "../model/value.js";
import { printableJson } from "./printable.js";

/** Stands in a document for the list that `jsonWithList` fills in. */
export const LIST = "\0list";

/** A JSON document with one long list, written an item at a time, for the whole can be larger than a string may be. */
export function* jsonWithList<Item>(
  document: object,
  items: Iterable<Item>,
  toJson: (item: Item) => object,
): Generator<string> {
  const text = printableJson(stringify(document, 2));
  const at = text.lastIndexOf(stringify(LIST));
  const indent = `\n${/^ */.exec(text.slice(text.lastIndexOf("\n", at) + 1))?.[0]}`;
  yield `${text.slice(0, at)}[`;
  let comma = "";
  for (const item of items) {
    yield comma + `\n${printableJson(stringify(toJson(item), 2))}`.replaceAll("\n", `${indent}  `);
    comma = ",";
  }
  yield `${comma && indent}]${text.slice(at + stringify(LIST).length)}\n`;
}
