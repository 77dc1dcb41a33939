import type { Body, Document } from "../../model/exchange.js";
import { isPrimitive, type Json, stringOf } from "../../model/value.js";
import { embeddedJson, unpackResource } from "./embedded.js";
import { parseForm } from "./form.js";
import { parseJson, parseWholeJson } from "./json.js";
import { parseXml } from "./xml.js";

/** Removes the values that the logger hid or shortened. If one was a list's element, the whole list is removed. */
function withoutElided(json: Json, marks: RegExp): Json | undefined {
  if (isPrimitive(json)) return typeof json === "string" && marks.test(`"${json}"`) ? undefined : json;
  const kept = Object.entries(json).flatMap(([key, value]) => {
    const member = withoutElided(value, marks);
    return member === undefined ? [] : [[key, member] as const];
  });
  if (!Array.isArray(json)) return Object.fromEntries(kept);
  return kept.length < json.length ? undefined : kept.map(([, member]) => member);
}

function parse({ text, state, elisions }: Body): Document | null {
  if (!text || state === "binary" || state === "unlogged") return null;
  const start = text.slice(0, 200).trimStart();
  if (start.startsWith("{") || start.startsWith("[")) {
    const document = parseJson(text);
    unpackResource(document.json);
    return elisions ? { json: withoutElided(document.json, new RegExp(elisions)) ?? null, complete: false } : document;
  }
  const inner = start.startsWith('"') ? embeddedJson(stringOf(parseWholeJson(text)) ?? "") : undefined;
  if (inner) return { json: inner, complete: true };
  if (start.startsWith("<")) return parseXml(text);
  return /^[\w.%[\]-]+=/.test(start) ? { json: parseForm(text), complete: state === "whole" } : null;
}

/** Parses a body on first use. The format is detected from the text, because logs often lack the content type. */
export function parseBody(body: Body): Document | undefined {
  if (body.document === undefined) body.document = parse(body);
  return body.document ?? undefined;
}
