import { parseJson } from "../api/body/json.js";
import type { Body } from "../model/exchange.js";
import { urlDecoded } from "../model/text.js";
import { stringify } from "../model/value.js";
import type { Paint, Style } from "./layout.js";

/** What is said after a body that the log does not give whole. */
export const BODY_NOTES: Record<Body["state"], string | undefined> = {
  whole: undefined,
  truncated: "(the log cuts this body short)",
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

/** A body laid out for reading: JSON and XML indented, a form one field a line, and anything else as it is. */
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

/** A string may be cut off. */
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*"?)(?=(:)?)|-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b/g;
const XML_TOKEN = /(<[^<>]*>)|[^<]+/g;
/** A longer line is left plain: it would be slow to colour, and no easier to read. */
const LONGEST_PAINTED = 20_000;

/** Colours the lines of a body that `bodyLines` laid out, one at a time: names, text, and other values. */
export function bodyPainter(lines: readonly string[], { cyan, green, yellow }: Style): Paint {
  const start = lines[0]?.trimStart() ?? "";
  const paint: Paint = /^[{[]/.test(start)
    ? (line) => line.replace(JSON_TOKEN, (token, text, colon) => (colon ? cyan : text ? green : yellow)(token))
    : start.startsWith("<")
      ? (line) => line.replace(XML_TOKEN, (token, tag) => (tag ? cyan(token) : token.trim() ? green(token) : token))
      : (line) => line.replace(/^([^\s=]+)=(.*)/, (_, name, value) => `${cyan(name)}=${green(value)}`);
  return (line) => (line.length > LONGEST_PAINTED ? line : paint(line));
}
