import { headerOf } from "../../model/exchange.js";
import { joinedLines } from "../../model/text.js";
import type { Entry, Extent } from "../framing/entry.js";
import { indentedJson, linesLike } from "../framing/extents.js";
import type { Dialect, Outlet } from "../http/dialect.js";
import { DumpExtent, dumpedResponse, emitDump, isResponse, parseDump } from "../http/dump.js";
import { loggedBodyOf } from "../http/message.js";
import { BANNER_FORMAT } from "./sdk-banner.js";

const AWS_V1_LOG_PREFIX = "[aws-sdk-go]";
const AWS_V1_TITLE = /^\[aws-sdk-go\] DEBUG: (?:Request|Response) ([^/]{1,80})\/(\w+) Details:/;

function isTitle(line: string): boolean {
  return line.startsWith("[aws-sdk-go-v2]") || line.startsWith("DEBUG", AWS_V1_LOG_PREFIX.length + 1);
}

function extent(first: string): Extent {
  return isTitle(first)
    ? new DumpExtent(BANNER_FORMAT, first)
    : (indentedJson(first) ?? linesLike(/^[\s<"{}\]]|^$|>$/));
}

/** SDK v1 logs a response body in a separate entry, and the bodies of concurrent calls can arrive out of order. */
function readBody({ lines, endLine }: Entry, { drafts }: Outlet): void {
  const text = joinedLines(lines).slice(AWS_V1_LOG_PREFIX.length).trim();
  if (text) drafts.addBody("response", loggedBodyOf(text, []), endLine);
  else {
    // An empty body can only belong to a response without a Content-Length header.
    const head = drafts
      .awaitingBody("response")
      .find((candidate) => headerOf(candidate, "content-length") === undefined);
    if (head) drafts.finish(head);
  }
}

/** The debug output of the AWS SDKs, as logged by the aws provider up to 4.x. */
export const awsDumps: Dialect = {
  name: "aws-dumps",
  opening:
    /^\[aws-sdk-go(?:\] DEBUG: (?:Request|Response) [^/]{1,80}\/\w+ Details:$|-v2\] (?:Request|Response)$|\](?:$| (?!DEBUG)))/,
  extent,
  read(entry, outlet) {
    const [first = ""] = entry.lines;
    if (!isTitle(first)) {
      readBody(entry, outlet);
      return true;
    }
    const [, service, action] = AWS_V1_TITLE.exec(first) ?? [];
    const dump = parseDump(entry.lines, BANNER_FORMAT);
    if (!dump || !action || dump.body || !isResponse(dump)) return emitDump(dump, entry, outlet, { service, action });
    const response = dumpedResponse(dump, entry, outlet.provider, { service, action });
    if (response.status === 204 || headerOf(response, "content-length") === "0") outlet.response(response);
    else outlet.drafts.begin("response", response, true, undefined);
    return true;
  },
};
