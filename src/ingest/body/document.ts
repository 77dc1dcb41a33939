import type { Body } from "../../model/exchange.js";
import { parseForm } from "./form.js";
import { type Document, parseJson } from "./json.js";
import { parseXml } from "./xml.js";

const documents = new WeakMap<Body, Document | null>();

function parse({ text, state }: Body): Document | null {
  if (state === "binary" || state === "unlogged") return null;
  const start = text.slice(0, 200).trimStart();
  if (start.startsWith("{") || start.startsWith("[")) return parseJson(text);
  if (start.startsWith("<")) return parseXml(text);
  return /^[\w.%[\]-]+=/.test(start) ? { json: parseForm(text), complete: state === "whole" } : null;
}

/** A body's tree, built when first asked for. The text decides the format, for logs often lack the header. */
export function parseBody(body: Body): Document | undefined {
  if (!body.text) return undefined;
  let document = documents.get(body);
  if (document === undefined) {
    document = parse(body);
    documents.set(body, document);
    if (document?.tooDeep) body.tooDeep = true;
  }
  return document ?? undefined;
}
