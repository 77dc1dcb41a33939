import type * as Har from "har-format";
import { type Header, headerOf } from "../model/exchange.js";
import type { ExchangeRecord, Redacted } from "../redact/redactor.js";
import { packageVersion } from "../scan/package.js";
import { jsonWithList, LIST_PLACEHOLDER } from "./json-list.js";

/** HAR's value for an unknown size. */
const HAR_UNKNOWN_SIZE = -1;
/** HAR has no value for an unknown HTTP version, so this one is assumed. */
const USUAL_VERSION = "HTTP/1.1";

function harPairsOf(pairs: Iterable<Header>): Har.Header[] {
  return [...pairs].map(([name, value]) => ({ name, value }));
}

/** HAR requires an absolute URL, but most log formats omit the scheme, and some omit the host. */
function harUrlOf({ origin, path, query }: ExchangeRecord): string {
  const base = origin.startsWith("//") ? `https:${origin}` : origin || "https://unknown.invalid";
  const url = `${base}${path.startsWith("/") ? "" : "/"}${path}${query && `?${query}`}`;
  return Buffer.from(url)
    .toString()
    .replace(/[^!#-;=?-[\]_a-z~]+/g, encodeURIComponent);
}

function harContentOf(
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

function harEntryOf(record: ExchangeRecord): Har.Entry {
  const { method, status, time, request_headers: requestHeaders, response_headers: responseHeaders } = record;
  const sent = harContentOf(requestHeaders, record.request_body, record.request_body_state);
  const content = harContentOf(responseHeaders, record.response_body, record.response_body_state);
  const message = { cookies: [], headersSize: HAR_UNKNOWN_SIZE, bodySize: HAR_UNKNOWN_SIZE };
  const wait = record.duration_ms ?? 0;
  const entry: Har.Entry = {
    startedDateTime: time ?? new Date(0).toISOString(),
    time: wait,
    request: {
      method,
      url: harUrlOf(record),
      httpVersion: record.request_version ?? USUAL_VERSION,
      ...message,
      headers: harPairsOf(requestHeaders),
      queryString: harPairsOf(new URLSearchParams(record.query)),
      postData: sent.text || sent.comment ? sent : undefined,
    },
    response: {
      status: status ?? 0,
      statusText: record.status_text ?? "",
      httpVersion: record.response_version ?? USUAL_VERSION,
      ...message,
      headers: harPairsOf(responseHeaders),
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
  return jsonWithList({ log: { version: "1.2", creator, entries: LIST_PLACEHOLDER } }, records, harEntryOf);
}
