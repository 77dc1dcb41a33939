import { inert, inertJson } from "./ci/commands.js";

/** Control characters, and those that reorder or hide the text around them. */
const UNPRINTABLE = /[\0-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

function escapeOf(char: string): string {
  const code = char.charCodeAt(0);
  if (char === "\n") return "\\n";
  return code > 0xff ? `\\u${code.toString(16).padStart(4, "0")}` : `\\x${code.toString(16).padStart(2, "0")}`;
}

/**
 * One line of text that a terminal and a CI runner will show and not obey, however it is wrapped or cut afterwards.
 * All log text passes here before it is displayed.
 */
export function printable(text: string): string {
  return inert(text.replaceAll("\t", "  ").replace(UNPRINTABLE, escapeOf));
}

/** The same for HCL, a line each. HCL has no `\x` escape, so ours are written as `\u`, which keeps each string's value. */
export function printableHcl(hcl: string): string[] {
  return hcl
    .split("\n")
    .map((line) => printable(line).replace(/\\[\\x]/g, (start) => (start === "\\x" ? "\\u00" : start)));
}

/** JSON escapes the C0 controls by itself; this does the rest, and leaves the document's meaning as it is. */
export function printableJson(json: string): string {
  return inertJson(json).replace(
    /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
