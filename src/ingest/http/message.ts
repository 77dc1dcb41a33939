import {
  type Body,
  type Header,
  type HttpMessage,
  headerOf,
  type Request,
  type Response,
} from "../../model/exchange.js";

const TRUNCATED = "[truncated...]";
const BINARY = /[\0\ufffd]|\\x0[0-8]/;

/** Drops the size lines of a chunked body. A chunk may end in the middle of a token, so no line end is put back. */
function dechunked(text: string): string {
  if (!/^[0-9a-f]{1,8}(?:\n|$)/i.test(text)) return text;
  return text.replace(/(?:^|\n)[0-9a-f]{1,8}(?:\n|$)/gi, "");
}

function stateOf(text: string, cutOff: boolean): Body["state"] {
  if (text.startsWith("[Redacted") || text === "***") return "unlogged";
  if (!/^\s{0,79}[{[<]/.test(text) && BINARY.test(text.slice(0, 200))) return "binary";
  return cutOff ? "truncated" : "whole";
}

export function bodyOf(logged: string, headers: Header[], cutOff = false): Body {
  const chunked = headerOf({ headers }, "transfer-encoding") === "chunked";
  let text = (chunked ? dechunked(logged) : logged).trimEnd();
  let state: Body["state"] = "truncated";
  if (!text) {
    const announced = (chunked && !logged) || Number(headerOf({ headers }, "content-length")) > 1;
    state = announced || cutOff ? "unlogged" : "whole";
  } else if (text.endsWith(TRUNCATED)) text = text.slice(0, -TRUNCATED.length).trimEnd();
  else state = stateOf(text, cutOff);
  return { text, state, document: undefined };
}

/** Splits a URL, or a bare path and query, into its origin and the rest. */
export function splitUrl(url: string): { origin: string; target: string } {
  const origin = url.startsWith("/") ? "" : (/^https?:\/\/[^/?]*/.exec(url)?.[0] ?? "");
  const rest = url.slice(origin.length);
  return { origin, target: origin && !rest.startsWith("/") ? `/${rest}` : rest };
}

function actionOf(message: HttpMessage): string | undefined {
  const target = headerOf(message, "x-amz-target");
  if (target) return target.slice(target.lastIndexOf(".") + 1);
  return message.body.text.startsWith("{") ? undefined : /(?:^|&)Action=(\w+)/.exec(message.body.text)?.[1];
}

export function responseOf(message: HttpMessage, status: number | undefined, target?: string): Response {
  const { at, endLine, call, headers, body } = message;
  return { at, endLine, call, headers, body, status, target };
}

export function requestOf(message: HttpMessage, method: string, url: string): Request {
  const { origin, target } = splitUrl(url);
  const mark = target.indexOf("?");
  const host = origin ? undefined : headerOf(message, "host");
  const { at, endLine, call, headers, body } = message;
  call.action ??= actionOf(message);
  return {
    at,
    endLine,
    call,
    headers,
    body,
    method,
    path: mark < 0 ? target : target.slice(0, mark),
    query: mark < 0 ? "" : target.slice(mark + 1),
    origin: host ? `//${host}` : origin,
  };
}
