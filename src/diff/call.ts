import { parseBody } from "../api/body/document.js";
import { forEachPrimitive } from "../api/leaves.js";
import { type Body, type Exchange, headerOf, type Request } from "../model/exchange.js";
import { detach, sharedCopy, urlDecoded } from "../model/text.js";
import type { Json, JsonObject, Primitive } from "../model/value.js";
import type { Both, CallSite } from "./difference.js";
import type { Settings } from "./headers.js";

/** A distinct request of one resource, however often it was sent. */
export interface Call {
  address?: string;
  unit?: string;
  method: string;
  host: string;
  path: string;
  query: string;
  action?: string;
  /** What it does, apart from its path: the method, and the action where that is on the wire. */
  verb: string;
  body: Body;
  /** Of its last try. */
  line: number;
  time?: number;
  /** Missing if the log shows no headers. */
  settings?: Settings;
  /** Missing if the last try has no response that is surely its own. */
  status?: number;
  successes: number;
}

/** One SDK logs a name for a REST call and the next does not, so that name must not tell two calls apart. */
function verbOf(request: Request): string {
  const { method, path, query, call, body } = request;
  const isNamedOnWire =
    (path === "/" && method === "POST") ||
    headerOf(request, "x-amz-target") !== undefined ||
    /(?:^|&)Action=/.test(`${query}&${body.text.slice(0, 2000)}`);
  if (isNamedOnWire && call.action) return `${method} ${call.action}`;
  // A first parameter with no value names a part of the object, as `?tagging` does.
  return `${method} ${/^([\w-]+)=?(?:&|$)/.exec(query)?.[1] ?? ""}`;
}

/** Parallel writers tear a dump. A form has no syntax that would show it, but it is logged at its announced length. */
function bodyOf(request: Request): Body {
  const { text, state } = request.body;
  if (!headerOf(request, "content-type")?.includes("urlencoded") || /^[[{]/.test(text))
    return { text: detach(text), state };
  if (state === "truncated") return { text: detach(text.slice(0, Math.max(0, text.lastIndexOf("&")))), state };
  const length = Number(headerOf(request, "content-length") ?? text.trim().length);
  const isTorn = state === "whole" && length !== text.trim().length && !/\*{3}|redacted/i.test(text);
  return { text: detach(text), state: isTorn ? "unlogged" : state };
}

export function callOf({ request, address, unit }: Exchange): Call {
  return {
    address: address && detach(address),
    unit,
    method: sharedCopy(request.method),
    host: sharedCopy(request.origin.replace(/^\w+:\/\/|:\d+$/g, "")),
    path: detach(request.path),
    query: sharedCopy(request.query),
    action: request.call.action && sharedCopy(request.call.action),
    verb: sharedCopy(verbOf(request)),
    body: bodyOf(request),
    line: 0,
    time: undefined,
    settings: undefined,
    status: undefined,
    successes: 0,
  };
}

export function ownerOf({ unit = "", address = "" }: Pick<Call, "unit" | "address">): string {
  return `${unit}\n${address}`;
}

export function siteOf({ before, after }: Partial<Both<Call>>): CallSite {
  const { unit, method = "", path = "" } = after ?? before ?? {};
  const address = after?.address ?? before?.address;
  const action = after?.action ?? before?.action;
  return { address, unit, method, path, action, before_line: before?.line, after_line: after?.line };
}

/** The path without a custom method, as `:getPolicy` and `:setPolicy` act on one object. */
export function objectPathOf({ path }: Pick<Call, "path">): string {
  return path.replace(/:\w+$|\/[gs]et[A-Z]\w+$/, "");
}

export function segmentsOf({ path }: Pick<Call, "path">): string[] {
  return path.split("/").filter(Boolean).map(urlDecoded);
}

/** The query's parameters under `?name`. One that is repeated is a list. */
export function parametersOf({ query }: Pick<Call, "query">): JsonObject {
  const parameters: JsonObject = {};
  if (!query) return parameters;
  for (const [name, value] of new URLSearchParams(query)) {
    const earlier = parameters[`?${name}`];
    if (Array.isArray(earlier)) earlier.push(value);
    else parameters[`?${name}`] = earlier === undefined ? value : [earlier, value];
  }
  return parameters;
}

/** The same for all that a request sends beside its path. */
export function forEachArgument(
  request: Pick<Call, "query" | "body">,
  visit: (leaf: Primitive, name: string) => void,
): void {
  forEachPrimitive(parametersOf(request), visit);
  forEachPrimitive(treeOf(request.body) ?? {}, visit);
}

/** A body's tree, which is not kept with it: the text is far smaller. */
export function treeOf(body: Body): Json | undefined {
  return parseBody({ ...body })?.json;
}
