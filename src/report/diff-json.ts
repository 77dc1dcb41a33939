import type { Comparison } from "../diff/difference.js";
import type { Redacted } from "../redact/redactor.js";
import { jsonWithList, LIST_PLACEHOLDER } from "./json-list.js";

/** The version of the format. Keys and kinds may be added without changing it. */
const DIFF_VERSION = 1;

export function renderDiffJson({ differences, ...summary }: Redacted<Comparison>): Iterable<string> {
  return jsonWithList(
    { version: DIFF_VERSION, ...summary, differences: LIST_PLACEHOLDER },
    differences,
    (difference) => difference,
  );
}
