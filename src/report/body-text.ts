import { parseJson } from "../ingest/body/json.js";
import type { Body } from "../model/exchange.js";
import { urlDecoded } from "../model/text.js";
import { stringify } from "../model/value.js";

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
