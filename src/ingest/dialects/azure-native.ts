import { LIMITS } from "../../model/limits.js";
import { detach } from "../../model/text.js";
import type { Extent } from "../framing/entry.js";
import type { Dialect, Outlet } from "../http/dialect.js";
import { dumpedRequest, dumpedResponse, parseDump, type WireDump } from "../http/dump.js";
import { HTTP_METHOD_PATTERN } from "../http/message.js";

/** The header that glog writes, such as `I0312 09:14:02.104211   4410 client.go:412] `. */
const GLOG_HEADER = String.raw`I\d{4} [\d:.]{15} +\d+ \S+\.go:\d+\] `;
/** A response's title has a stray bracket before its URL. Pulumi's display indents every line. */
const AZURE_NATIVE_TITLE = new RegExp(
  String.raw`^ {0,8}(?:${GLOG_HEADER})?HTTP (Request|Response) Begin (${HTTP_METHOD_PATTERN}) \[?(\S+) ={20,}$`,
);
const AZURE_NATIVE_CLOSING = /^ {0,8}={20,} HTTP Re(?:quest|sponse) End /;
const EMPTY_BODY_PLACEHOLDER = "Empty body";

const untilClosing: Extent = {
  fit: (line) => (AZURE_NATIVE_CLOSING.test(line) ? "last" : AZURE_NATIVE_TITLE.test(line) ? "foreign" : "inside"),
  mayEnd: false,
};

/** For each provider, the number of requests still waiting for a response, keyed by method and URL. */
const openRequestCounts = new WeakMap<Outlet, Map<string, number>>();

/**
 * Updates the count of open requests. Returns false for the second dump of a response: both the HTTP client and the
 * code that reads the response log it.
 */
function isNew(outlet: Outlet, call: string, isRequest: boolean): boolean {
  const counts = openRequestCounts.get(outlet) ?? new Map<string, number>();
  openRequestCounts.set(outlet, counts);
  const count = counts.get(call);
  if (!isRequest && count === 0) return false;
  counts.delete(call);
  counts.set(detach(call), isRequest ? (count ?? 0) + 1 : (count ?? 1) - 1);
  const [oldest = ""] = counts.keys();
  if (counts.size > LIMITS.openRequests) counts.delete(oldest);
  return true;
}

/** Pulumi's azure-native provider at `-v=9`. For a request without a body, only the title has the method and URL. */
export const azureNative: Dialect = {
  name: "azure-native",
  opening: AZURE_NATIVE_TITLE,
  extent: () => untilClosing,
  read(entry, outlet) {
    const [title = "", ...rest] = entry.lines;
    const [, kind, method = "", url = ""] = AZURE_NATIVE_TITLE.exec(title) ?? [];
    const indent = title.slice(0, title.search(/\S/));
    const lines = rest.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    const bodiless: WireDump = { title: [], startLine: `${method} ${url}`, headers: [], body: "" };
    const dump = lines[0] === EMPTY_BODY_PLACEHOLDER ? bodiless : parseDump(lines, { closing: AZURE_NATIVE_CLOSING });
    if (!kind || !dump) return false;
    if (!isNew(outlet, `${method} ${url}`, kind === "Request")) return true;
    if (kind === "Request") outlet.request(dumpedRequest(dump, entry, outlet.provider));
    else outlet.response(dumpedResponse(dump, entry, outlet.provider, { url, method }));
    return true;
  },
};
