import { stemOf, wordsOf } from "../../model/words.js";

const ENVELOPE_WORDS = new Set(
  "property data attribute result response item resource spec set list info description detail configuration config setting entry value".split(
    " ",
  ),
);
const FREE_FORM = new Set(["tag", "label", "annotation", "managedfield", "tagset", "taglist"]);
const VERB = /^(?:get|describe|list|create|update|put|modify)$/;

/**
 * Whether an object of this name only wraps the resource's fields, as `properties` does, or `widget` for `acme_widget`.
 */
export function isEnvelope(name: string, typeWords: ReadonlySet<string>): boolean {
  const words = wordsOf(name);
  if (VERB.test(words[0] ?? "") && words.at(-1) === "result") return true;
  return words.every((word) => ENVELOPE_WORDS.has(word) || typeWords.has(word));
}

/** Whether this names a map such as `tags`, whose keys are free text and must not be taken for fields. */
export function isFreeForm(name: string): boolean {
  return FREE_FORM.has(stemOf(name));
}
