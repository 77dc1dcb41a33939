import { type Body, headerOf } from "../../model/exchange.js";
import { joinedLines } from "../../model/text.js";
import type { Extent, Fit } from "../framing/entry.js";
import type { Dialect } from "../http/dialect.js";
import {
  callFromFields,
  HTTP_METHOD_PATTERN,
  headersOf,
  httpMessageOf,
  loggedBodyOf,
  missingBody,
  requestOf,
  responseOf,
  unloggedBody,
} from "../http/message.js";

/** The SDK's log listener, and provider listeners modelled on it, start each entry with a time and the event type. */
const AZCORE_TIMESTAMP = String.raw`\[?[A-Z][a-z]{2} [ \d]\d [\d:.]{8,15}\]? `;
const AZCORE_TITLE = String.raw`(?:Re(?:quest|sponse): )?==> (?:OUTGOING REQUEST|REQUEST/RESPONSE) \(Try=`;
const AZCORE_REQUEST_LINE = new RegExp(`^ *(${HTTP_METHOD_PATTERN}) (\\S+)$`);
const AZCORE_SEPARATOR = /^ *-{80}$/;
const AZCORE_STATUS_LINE = /^ *RESPONSE Status: (.+)/;
const AZCORE_NO_BODY = /^ *Re(?:quest|sponse) contained no body$/;

/**
 * An azcore message is a run of indented lines, optionally followed by a body between two lines of dashes. A line of
 * dashes also precedes the status or an error.
 */
class AzcoreExtent implements Extent {
  private section: "title" | "head" | "separator" | "body" = "title";

  get mayEnd(): boolean {
    return this.section === "head";
  }

  fit(line: string): Fit {
    if (this.section === "body") return AZCORE_SEPARATOR.test(line) ? "last" : "inside";
    if (this.section === "separator") {
      this.section = AZCORE_STATUS_LINE.test(line) ? "head" : "body";
      return line.trim() === "ERROR:" ? "last" : "inside";
    }
    if (!line.startsWith("   ")) return "foreign";
    this.section = AZCORE_SEPARATOR.test(line) ? "separator" : "head";
    return AZCORE_NO_BODY.test(line) ? "last" : "inside";
  }
}

/** Splits the lines after a request line or status line into headers and body. */
function splitHeadAndBody(lines: string[], cutOff: boolean): { head: string[]; body: Body | undefined } {
  const separatorAt = lines.findIndex((line) => AZCORE_SEPARATOR.test(line));
  const head = (separatorAt < 0 ? lines : lines.slice(0, separatorAt)).map((line) => line.trim());
  if (separatorAt < 0)
    return { head, body: head.some((line) => AZCORE_NO_BODY.test(line)) ? loggedBodyOf("", []) : undefined };
  const end = lines.findLastIndex((line) => AZCORE_SEPARATOR.test(line));
  const text = joinedLines(lines.slice(separatorAt + 1, end > separatorAt ? end : undefined));
  return { head, body: loggedBodyOf(text, [], cutOff || end === separatorAt) };
}

/** The log policy of the Azure SDK for Go. A response entry starts by repeating the request line and headers. */
export const azcore: Dialect = {
  name: "azcore",
  opening: new RegExp(`^(?:(?:${AZCORE_TIMESTAMP})?${AZCORE_TITLE}|${AZCORE_TIMESTAMP}Retry: )`),
  extent: (first) => (first.includes("(Try=") ? new AzcoreExtent() : undefined),
  read(entry, outlet) {
    const [title = "", requestLine = "", ...rest] = entry.lines;
    // Skip the retry policy's entries, which only mention the same call again.
    if (!title.includes("(Try=")) return true;
    const [, method, url = ""] = AZCORE_REQUEST_LINE.exec(requestLine) ?? [];
    if (!method) return false;
    const statusAt = rest.findIndex((line) => AZCORE_STATUS_LINE.test(line));
    const isRequest = title.includes("OUTGOING");
    const { head, body } = splitHeadAndBody(isRequest ? rest : rest.slice(statusAt + 1), entry.cutOff);
    const headers = headersOf(head);
    const requestHeaders = isRequest ? headers : headersOf(rest.slice(0, statusAt).map((line) => line.trim()));
    const call = callFromFields(entry.fields, outlet.provider);
    call.pairId ??= headerOf({ headers: requestHeaders }, "x-ms-client-request-id");
    const message = httpMessageOf(entry, call, body ?? (isRequest ? missingBody(method) : unloggedBody()), headers);
    // When azapi omits the bodies here, it logs the call again in its own format after the call returns.
    const isLoggedAgain = outlet.provider === "azapi";
    if (isRequest) {
      const request = requestOf(message, method, url);
      if (isLoggedAgain && !body) outlet.pending.hold(request);
      else outlet.request(request);
      return true;
    }
    if (isLoggedAgain) outlet.pending.returned(requestOf(message, method, url));
    // A call that ended in a transport error has no status.
    if (statusAt >= 0 && (body || !isLoggedAgain))
      outlet.response(responseOf(message, AZCORE_STATUS_LINE.exec(rest[statusAt] ?? "")?.[1], url, method));
    return true;
  },
};
