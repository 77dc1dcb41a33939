import type * as Har from "har-format";
import { type Header, headerOf } from "../model/exchange.js";
import type { ExchangeRecord, Redacted } from "../redact/redactor.js";
import { packageVersion } from "../scan/package.js";
import { jsonWithList, LIST } from "./json-list.js";

/** HAR's value for an unknown size. */
const UNKNOWN = -1;
/** HAR has no value for an unknown HTTP version, so this one is assumed. */
const USUAL_VERSION = "HTTP/1.1";

function pairsOf(pairs: Iterable<Header>): Har.Header[] {
  return [...pairs].map(([name, value]) => ({ name, value }));
}

/** HAR requires an absolute URL, but most log formats omit the scheme, and some omit the host. */
function urlOf({ origin, path, query }: ExchangeRecord): string {
  const base = origin.startsWith("//") ? `https:${origin}` : origin || "https://unknown.invalid";
  const url = `${base}${path.startsWith("/") ? "" : "/"}${path}${query && `?${query}`}`;
  return Buffer.from(url)
    .toString()
    .replace(/[^!#-;=?-[\]_a-z~]+/g, encodeURIComponent);
}

function contentOf(
  headers: Header[],
  body: string | null,
  state: ExchangeRecord["response_body_state"],
): Har.PostData & { text: string } {
  return {
    mimeType: headerOf({ headers }, "content-type") ?? "",
    text: state === "binary" ? "" : (body ?? ""),
    comment: state === "whole" || state === null ? undefined : `The body is ${state}.`,
  };
}

function entryOf(record: ExchangeRecord): Har.Entry {
  const { method, status, time, request_headers: asked, response_headers: answered } = record;
  const sent = contentOf(asked, record.request_body, record.request_body_state);
  const content = contentOf(answered, record.response_body, record.response_body_state);
  const message = { cookies: [], headersSize: UNKNOWN, bodySize: UNKNOWN };
  const wait = record.duration_ms ?? 0;
  const entry: Har.Entry = {
    startedDateTime: time ?? new Date(0).toISOString(),
    time: wait,
    request: {
      method,
      url: urlOf(record),
      httpVersion: record.request_version ?? USUAL_VERSION,
      ...message,
      headers: pairsOf(asked),
      queryString: pairsOf(new URLSearchParams(record.query)),
      postData: sent.text || sent.comment ? sent : undefined,
    },
    response: {
      status: status ?? 0,
      statusText: record.status_text ?? "",
      httpVersion: record.response_version ?? USUAL_VERSION,
      ...message,
      headers: pairsOf(answered),
      content: { size: Buffer.byteLength(content.text), ...content },
      redirectURL: "",
    },
    cache: {},
    timings: { send: 0, wait, receive: 0 },
  };
  // HAR requires custom fields to start with an underscore.
  const { address, action, pairing, file, line } = record;
  return Object.assign(entry, { _address: address, _action: action, _pairing: pairing, _file: file, _line: line });
}

/** HTTP Archive 1.2, which browsers' developer tools and proxies open. */
export function renderHar(records: Iterable<Redacted<ExchangeRecord>>): Iterable<string> {
  const creator = { name: "tflog-scan", version: packageVersion() };
  return jsonWithList({ log: { version: "1.2", creator, entries: LIST } }, records, entryOf);
}
