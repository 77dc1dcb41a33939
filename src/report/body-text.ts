import { parseJson } from "../api/body/json.js";
import type { Body } from "../model/exchange.js";
import { urlDecoded } from "../model/text.js";
import { stringify } from "../model/value.js";
import type { Paint, Style } from "./layout.js";

/** The note printed after a body that the log does not show in full. */
export const BODY_NOTES: Record<Body["state"], string | undefined> = {
  whole: undefined,
  truncated: "(the body is truncated in the log)",
  unlogged: "(the body is not in the log)",
  binary: "(a binary body)",
};

function xmlLines(text: string): string[] {
  let depth = 0;
  return text
    .replace(/>\s*<(?!\/)/g, ">\n<")
    .replace(/(<\/[^>]{1,200}>|\/>)\s*(?=<\/)/g, "$1\n")
    .split("\n")
    .map((piece) => {
      const line = piece.trim();
      if (line.startsWith("</")) depth = Math.max(0, depth - 1);
      const indented = "  ".repeat(Math.min(depth, 40)) + line;
      if (/^<[^/?!]/.test(line) && !line.includes("</") && !line.endsWith("/>")) depth++;
      return indented;
    });
}

/**
 * Formats a body for reading: JSON and XML are indented, a form gets one field per line, and other text is unchanged.
 */
export function bodyLines(text: string): string[] {
  const start = text.slice(0, 200).trimStart();
  if (start.startsWith("{") || start.startsWith("[")) {
    const { json, complete } = parseJson(text);
    if (complete) return stringify(json, 2).split("\n");
  } else if (start.startsWith("<")) return xmlLines(text);
  else if (/^[\w.%[\]-]+=/.test(start) && !text.includes("\n"))
    return text.split("&").map((field) => urlDecoded(field.replaceAll("+", " ")));
  return text.split("\n");
}

/** The closing quote is optional, because a string may be truncated. */
const JSON_COLOUR_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*"?)(?=(:)?)|-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b/g;
const XML_TOKEN = /(<[^<>]*>)|[^<]+/g;
/** A longer line is not coloured: that would be slow, and would not make it easier to read. */
const LONGEST_PAINTED = 20_000;

/**
 * Returns a function that colours one line from `bodyLines`, with different colours for names, strings and other
 * values.
 */
export function bodyPainter(lines: readonly string[], { cyan, green, yellow }: Style): Paint {
  const start = lines[0]?.trimStart() ?? "";
  const paint: Paint = /^[{[]/.test(start)
    ? (line) => line.replace(JSON_COLOUR_TOKEN, (token, text, colon) => (colon ? cyan : text ? green : yellow)(token))
    : start.startsWith("<")
      ? (line) => line.replace(XML_TOKEN, (token, tag) => (tag ? cyan(token) : token.trim() ? green(token) : token))
      : (line) => line.replace(/^([^\s=]+)=(.*)/, (_, name, value) => `${cyan(name)}=${green(value)}`);
  return (line) => (line.length > LONGEST_PAINTED ? line : paint(line));
}
