import { parseBody } from "../api/body/document.js";
import { forEachPrimitive } from "../api/leaves.js";
import { type Body, type Exchange, headerOf, type Request } from "../model/exchange.js";
import { detach, sharedCopy, urlDecoded } from "../model/text.js";
import type { Json, JsonObject, Primitive } from "../model/value.js";
import type { Both, CallSite } from "./difference.js";
import type { HeaderSettings } from "./headers.js";

/** A distinct request of one resource, however often it was sent. */
export interface RecordedCall {
  address?: string;
  unit?: string;
  method: string;
  host: string;
  path: string;
  query: string;
  action?: string;
  /** Identifies the operation apart from its path: the method, plus the action if the request itself names it. */
  verb: string;
  body: Body;
  /** The log line of the last attempt. */
  line: number;
  time?: number;
  /** Missing if the log shows no headers. */
  settings?: HeaderSettings;
  /** Missing if the last attempt has no reliably matched response. */
  status?: number;
  successes: number;
}

/**
 * Some SDKs log an action name for a REST call and others do not, so the name counts only if the request itself
 * contains it.
 */
function callVerbOf(request: Request): string {
  const { method, path, query, call, body } = request;
  const isNamedOnWire =
    (path === "/" && method === "POST") ||
    headerOf(request, "x-amz-target") !== undefined ||
    /(?:^|&)Action=/.test(`${query}&${body.text.slice(0, 2000)}`);
  if (isNamedOnWire && call.action) return `${method} ${call.action}`;
  // A first parameter with no value selects a subresource, as `?tagging` does.
  return `${method} ${/^([\w-]+)=?(?:&|$)/.exec(query)?.[1] ?? ""}`;
}

/**
 * Parallel log writers can garble a body. A form has no syntax that would reveal this, so its length is checked against
 * Content-Length.
 */
function comparableBodyOf(request: Request): Body {
  const { text, state } = request.body;
  if (!headerOf(request, "content-type")?.includes("urlencoded") || /^[[{]/.test(text))
    return { text: detach(text), state };
  if (state === "truncated") return { text: detach(text.slice(0, Math.max(0, text.lastIndexOf("&")))), state };
  const length = Number(headerOf(request, "content-length") ?? text.trim().length);
  const isGarbled = state === "whole" && length !== text.trim().length && !/\*{3}|redacted/i.test(text);
  return { text: detach(text), state: isGarbled ? "unlogged" : state };
}

export function recordedCallOf({ request, address, unit }: Exchange): RecordedCall {
  return {
    address: address && detach(address),
    unit,
    method: sharedCopy(request.method),
    host: sharedCopy(request.origin.replace(/^\w+:\/\/|:\d+$/g, "")),
    path: detach(request.path),
    query: sharedCopy(request.query),
    action: request.call.action && sharedCopy(request.call.action),
    verb: sharedCopy(callVerbOf(request)),
    body: comparableBodyOf(request),
    line: 0,
    time: undefined,
    settings: undefined,
    status: undefined,
    successes: 0,
  };
}

export function resourceKeyOf({ unit = "", address = "" }: Pick<RecordedCall, "unit" | "address">): string {
  return `${unit}\n${address}`;
}

export function siteOf({ before, after }: Partial<Both<RecordedCall>>): CallSite {
  const { unit, method = "", path = "" } = after ?? before ?? {};
  const address = after?.address ?? before?.address;
  const action = after?.action ?? before?.action;
  return { address, unit, method, path, action, before_line: before?.line, after_line: after?.line };
}

/** The path without a custom method, so that `:getPolicy` and `:setPolicy` refer to the same object. */
export function objectPathOf({ path }: Pick<RecordedCall, "path">): string {
  return path.replace(/:\w+$|\/[gs]et[A-Z]\w+$/, "");
}

export function callPathSegments({ path }: Pick<RecordedCall, "path">): string[] {
  return path.split("/").filter(Boolean).map(urlDecoded);
}

/** The query parameters, keyed by `?name`. A repeated parameter becomes a list. */
export function parametersOf({ query }: Pick<RecordedCall, "query">): JsonObject {
  const parameters: JsonObject = {};
  if (!query) return parameters;
  for (const [name, value] of new URLSearchParams(query)) {
    const earlier = parameters[`?${name}`];
    if (Array.isArray(earlier)) earlier.push(value);
    else parameters[`?${name}`] = earlier === undefined ? value : [earlier, value];
  }
  return parameters;
}

/** Visits each primitive value in a request's query and body. */
export function forEachArgument(
  request: Pick<RecordedCall, "query" | "body">,
  visit: (leaf: Primitive, name: string) => void,
): void {
  forEachPrimitive(parametersOf(request), visit);
  forEachPrimitive(treeOf(request.body) ?? {}, visit);
}

/** Parses a body without caching the tree on it, because the text takes far less memory. */
export function treeOf(body: Body): Json | undefined {
  return parseBody({ ...body })?.json;
}
