import type { Source } from "../input/source.js";
import { openText } from "../input/text.js";

/** Whether a text starts as the output of `terraform show -json` does, be its keys sorted or pretty-printed. */
export function startsAsPlanJson(start: string): boolean {
  return /^\s*\{\s*"(?:format_version|terraform_version|planned_values|resource_changes|applyable)"/.test(start);
}

/** Only a file can be looked at and then read again. */
export async function isPlanJson(source: Source): Promise<boolean> {
  if (!source.size) return false;
  try {
    for await (const text of openText(source) as AsyncIterable<string>) return startsAsPlanJson(text);
  } catch {
    // Whatever is wrong with the file is told when it is read.
  }
  return false;
}
