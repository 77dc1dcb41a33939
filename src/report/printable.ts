import { escapeCiCommands, escapeCiCommandsInJson } from "./ci/commands.js";

/** Control characters, and those that reorder or hide the text around them. */
const UNPRINTABLE_CHARACTER = /[\0-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

function visibleEscapeOf(char: string): string {
  const code = char.charCodeAt(0);
  if (char === "\n") return "\\n";
  return code > 0xff ? `\\u${code.toString(16).padStart(4, "0")}` : `\\x${code.toString(16).padStart(2, "0")}`;
}

/**
 * Escapes text into one line that no terminal or CI runner will interpret, however it is wrapped or truncated
 * afterwards. All log text passes through here before it is displayed.
 */
export function printable(text: string): string {
  return escapeCiCommands(text.replaceAll("\t", "  ").replace(UNPRINTABLE_CHARACTER, visibleEscapeOf));
}

/**
 * Applies `printable` to each line of HCL. HCL has no `\x` escape, so `\u` is used, which keeps each string's value.
 */
export function printableHcl(hcl: string): string[] {
  return hcl
    .split("\n")
    .map((line) => printable(line).replace(/\\[\\x]/g, (start) => (start === "\\x" ? "\\u00" : start)));
}

/**
 * Escapes the unprintable characters that JSON does not (it covers only C0 controls), without changing the parsed
 * value.
 */
export function printableJson(json: string): string {
  return escapeCiCommandsInJson(json).replace(
    /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
