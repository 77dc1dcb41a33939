import type { Comparison } from "../diff/difference.js";
import type { Redacted } from "../redact/redactor.js";
import { jsonWithList, LIST } from "./json-list.js";

/** The version of the format. Keys and kinds may be added without changing it. */
const DIFF_VERSION = 1;

export function renderDiffJson({ differences, ...summary }: Redacted<Comparison>): Iterable<string> {
  return jsonWithList(
    { version: DIFF_VERSION, ...summary, differences: LIST },
    differences,
    (difference) => difference,
  );
}
