import type { Body, Document } from "../../model/exchange.js";
import { parseForm } from "./form.js";
import { parseJson } from "./json.js";
import { parseXml } from "./xml.js";

function parse({ text, state }: Body): Document | null {
  if (!text || state === "binary" || state === "unlogged") return null;
  const start = text.slice(0, 200).trimStart();
  if (start.startsWith("{") || start.startsWith("[")) return parseJson(text);
  if (start.startsWith("<")) return parseXml(text);
  return /^[\w.%[\]-]+=/.test(start) ? { json: parseForm(text), complete: state === "whole" } : null;
}

/** A body's tree, built when first asked for. The text decides the format, for logs often lack the header. */
export function parseBody(body: Body): Document | undefined {
  if (body.document === undefined) body.document = parse(body);
  return body.document ?? undefined;
}
