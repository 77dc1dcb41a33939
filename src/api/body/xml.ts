import { SaxesParser } from "saxes";
import type { Document } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import type { Json, JsonObject } from "../../model/value.js";

interface Element {
  name: string;
  text: string;
  children: [string, Json][];
}

const LIST_MEMBER = new Set(["item", "member", "entry"]);

function jsonOf({ text, children }: Element): Json {
  if (!children.length) return text.trim() ? text : "";
  if (children.every(([name]) => LIST_MEMBER.has(name))) return children.map(([, json]) => json);
  const object: JsonObject = Object.create(null);
  const repeated = new Set<string>();
  for (const [name, json] of children) {
    const earlier = object[name];
    if (earlier === undefined) object[name] = json;
    else if (repeated.has(name) && Array.isArray(earlier)) earlier.push(json);
    else {
      object[name] = [earlier, json];
      repeated.add(name);
    }
  }
  return object;
}

/** The content of the root element: repeated and list elements become arrays, and all values stay text. */
export function parseXml(text: string): Document {
  const root: Element = { name: "", text: "", children: [] };
  const open = [root];
  const close = (): void => {
    const element = open.pop();
    if (element) open.at(-1)?.children.push([element.name, jsonOf(element)]);
  };
  const addText = (piece: string): void => {
    const element = open.at(-1);
    if (element) element.text += piece;
  };
  const parser = new SaxesParser({ position: false });
  parser.on("opentag", ({ name }) => {
    if (open.length > LIMITS.nesting) throw new RangeError("too deep");
    open.push({ name, text: "", children: [] });
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", close);
  let complete = true;
  let tooDeep = false;
  try {
    parser.write(text.trim()).close();
  } catch (error) {
    tooDeep = error instanceof RangeError;
    complete = false;
    // The innermost value may be cut short.
    if (open.length > 1 && !open.at(-1)?.children.length) open.pop();
    while (open.length > 1) close();
  }
  return { json: root.children[0]?.[1] ?? null, complete, tooDeep };
}
