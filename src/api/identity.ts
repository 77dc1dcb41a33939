import { partsOf } from "../model/address.js";
import { memoized } from "../model/text.js";
import { is, unmarked, type Value } from "../model/value.js";
import { wordsOf } from "../model/words.js";

const IDENTIFYING = new Set(["name", "id", "identifier", "arn", "key", "title", "url", "link", "uid"]);

/** The words of a resource's type, without its provider. */
export const typeWordsOf: (type: string) => readonly string[] = memoized((type) => {
  const words = type.includes(":") ? wordsOf(type.slice(type.lastIndexOf(":") + 1)) : wordsOf(type).slice(1);
  return words.filter((word) => !/^v\d+$/.test(word));
});

/** Whether a field of this name identifies the thing that `nouns` describe, as `name` or `TopicArn` do a topic. */
export function isIdentifying(name: string, nouns: readonly string[]): boolean {
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  if (words.length === 1) return (IDENTIFYING.has(last) && last !== "url") || last === nouns.at(-1);
  const owner = words.at(-2) ?? "";
  return IDENTIFYING.has(last) && (owner === nouns.at(-1) || owner === "self" || owner === "display");
}

/** The values in a resource's state that identify it, such as `name`, `arn` or `metadata.name`. */
export function identityIn(address: string, state: Value): string[] {
  if (!is(state, "object")) return [];
  const nouns = typeWordsOf(partsOf(address).type);
  const found: string[] = [];
  state.entries.forEach((entry, name) => {
    const value = unmarked(entry);
    if (typeof value === "string" && value && isIdentifying(name, nouns)) found.push(value);
    else if (name === "metadata")
      found.push(...identityIn(address, is(value, "list") ? (value.items[0] ?? null) : value));
  });
  return found;
}
