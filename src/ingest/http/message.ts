import { splitUrl } from "../../api/url.js";
import {
  type Body,
  type Call,
  type Header,
  type HttpMessage,
  headerOf,
  type Request,
  type Response,
} from "../../model/exchange.js";
import { detach, joinedLines, lastSegment, sharedCopy } from "../../model/text.js";
import type { Entry } from "../framing/entry.js";
import type { Fields } from "../hclog/fields.js";
import { verifySplicedBody } from "./splices.js";

/** Regex source that matches any HTTP method. */
export const HTTP_METHOD_PATTERN = "(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|LIST)";

const TRUNCATED = "[truncated...]";
const ACTION = /(?:^|&)Action=(\w+)/;
const REDACTED_BODY = /^(?:\[(?:body )?redacted|(?:\*{3}|redacted)$)/i;
const BINARY = /[\0\ufffd]|\\x0[0-8]/;

/** Drops the size lines of a chunked body. Chunks are joined without a newline, because one may end mid-token. */
function dechunked(text: string): string {
  if (!/^[0-9a-f]{1,8}(?:\n|$)/i.test(text)) return text;
  return text.replace(/(?:^|\n)[0-9a-f]{1,8}(?:\n|$)/gi, "");
}

function bodyStateOf(text: string, cutOff: boolean): Body["state"] {
  if (text.charCodeAt(0) !== 123) {
    if (REDACTED_BODY.test(text)) return "unlogged";
    if (!/^\s{0,79}[{[<]/.test(text) && BINARY.test(text.slice(0, 200))) return "binary";
  }
  return cutOff ? "truncated" : "whole";
}

export function loggedBodyOf(logged: string, headers: Header[], cutOff = false): Body {
  const chunked = headerOf({ headers }, "transfer-encoding") === "chunked";
  let text = (chunked ? dechunked(logged) : logged).trimEnd();
  let state: Body["state"] = "truncated";
  if (!text) {
    const announced = (chunked && !logged) || Number(headerOf({ headers }, "content-length")) > 1;
    state = announced || cutOff ? "unlogged" : "whole";
  } else if (text.endsWith(TRUNCATED)) text = text.slice(0, -TRUNCATED.length).trimEnd();
  else state = bodyStateOf(text, cutOff);
  return { text, state, document: undefined };
}

function apiActionOf({ headers, body }: HttpMessage, query: string): string | undefined {
  const target = headerOf({ headers }, "x-amz-target");
  if (target) return target.slice(target.lastIndexOf(".") + 1);
  const form = body.text && !body.text.startsWith("{") ? body.text : query;
  return form ? ACTION.exec(form)?.[1] : undefined;
}

/**
 * Builds the `Call` for a format that has no call id. One RPC's calls do not overlap, so the RPC id pairs requests with
 * responses.
 */
export function callFromFields(fields: Fields, provider: string): Call {
  // A client that keeps the context of the Configure RPC logs all later calls under that RPC's id, so ignore the id.
  const rpc = fields.get("tf_rpc");
  const rpcId = rpc?.startsWith("Configure") ? undefined : fields.get("tf_req_id");
  return {
    provider: provider || lastSegment(fields.get("tf_provider_addr") ?? ""),
    pairId: rpcId,
    rpcId,
    rpc: rpcId && rpc,
    resourceType: fields.get("tf_resource_type"),
    service: undefined,
    action: undefined,
    byBackend: fields.has("tf_backend.operation") || undefined,
  };
}

/** A body that may have been sent but is not in the log. */
export function unloggedBody(): Body {
  return { text: "", state: "unlogged", document: undefined };
}

/** The body of a request whose entry shows none: "unlogged" for POST, PUT and PATCH, otherwise empty. */
export function missingBody(method: string): Body {
  return carriesBody(method) ? unloggedBody() : loggedBodyOf("", []);
}

export function carriesBody(method: string): boolean {
  return method === "POST" || method === "PUT" || method === "PATCH";
}

export function httpMessageOf(
  entry: Entry,
  call: Call,
  body: Body,
  headers: Header[] = [],
  version?: string,
): HttpMessage {
  const mayLackSpace = entry.splices.length > 0 && !verifySplicedBody(body, headers, entry.splices);
  return { at: entry.at, endLine: entry.endLine, call, headers, body, version, unsure: mayLackSpace || undefined };
}

/** Parses the lines that have the form `Name: value`, and ignores the rest. */
export function headersOf(lines: readonly string[]): Header[] {
  const headers: Header[] = [];
  const text = joinedLines(lines);
  let start = 0;
  for (const line of lines) {
    const colon = line.indexOf(": ");
    const end = start + line.length;
    if (colon > 0) headers.push([text.slice(start, start + colon), text.slice(start + colon + 2, end)]);
    start = end + 1;
  }
  return headers;
}

/** `status` is a code with an optional reason phrase. `url` is the request URL, if the format repeats it. */
export function responseOf(message: HttpMessage, status: string | undefined, url?: string, method?: string): Response {
  const { at, endLine, call, headers, body, version, unsure } = message;
  return {
    at,
    endLine,
    call,
    headers,
    body,
    version,
    unsure,
    status: (status && Number.parseInt(status, 10)) || undefined,
    statusText: status && status.length > 4 ? sharedCopy(status.slice(4)) : undefined,
    target: url && splitUrl(detach(url)).target,
    method,
  };
}

export function requestOf(message: HttpMessage, method: string, url: string): Request {
  const { origin, target } = splitUrl(detach(url));
  const mark = target.indexOf("?");
  const query = mark < 0 ? "" : target.slice(mark + 1);
  const host = origin ? undefined : headerOf(message, "host");
  const { at, endLine, call, headers, body, version, unsure } = message;
  call.action ??= apiActionOf(message, query);
  return {
    at,
    endLine,
    call,
    headers,
    body,
    version,
    unsure,
    method,
    path: mark < 0 ? target : target.slice(0, mark),
    query,
    origin: host ? `//${host}` : origin,
  };
}

/** Records on the body that the logger replaced some values with placeholders that match `marks`. */
export function withElisions(body: Body, marks: RegExp): Body {
  if (marks.test(body.text)) body.elisions = marks.source;
  return body;
}
