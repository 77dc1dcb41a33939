import { type Body, headerOf } from "../../model/exchange.js";
import { joinedLines } from "../../model/text.js";
import type { Extent, Fit } from "../framing/entry.js";
import type { Dialect } from "../http/dialect.js";
import {
  bodyOf,
  callOf,
  headersOf,
  METHOD,
  messageOf,
  missingBody,
  requestOf,
  responseOf,
  unloggedBody,
} from "../http/message.js";

/** The SDK's own listener, and those that providers write after it, put a time and the kind of event first. */
const STAMP = String.raw`\[?[A-Z][a-z]{2} [ \d]\d [\d:.]{8,15}\]? `;
const TITLE = String.raw`(?:Re(?:quest|sponse): )?==> (?:OUTGOING REQUEST|REQUEST/RESPONSE) \(Try=`;
const REQUEST_LINE = new RegExp(`^ *(${METHOD}) (\\S+)$`);
const RULE = /^ *-{80}$/;
const STATUS = /^ *RESPONSE Status: (.+)/;
const NO_BODY = /^ *Re(?:quest|sponse) contained no body$/;

/** Indented lines, and then perhaps a body between two rules. A rule also comes before the status or an error. */
class Block implements Extent {
  private place: "title" | "head" | "rule" | "body" = "title";

  get mayEnd(): boolean {
    return this.place === "head";
  }

  fit(line: string): Fit {
    if (this.place === "body") return RULE.test(line) ? "last" : "inside";
    if (this.place === "rule") {
      this.place = STATUS.test(line) ? "head" : "body";
      return line.trim() === "ERROR:" ? "last" : "inside";
    }
    if (!line.startsWith("   ")) return "foreign";
    this.place = RULE.test(line) ? "rule" : "head";
    return NO_BODY.test(line) ? "last" : "inside";
  }
}

/** The headers and the body in the lines after a request line or a status. */
function partsOf(lines: string[], cutOff: boolean): { head: string[]; body: Body | undefined } {
  const rule = lines.findIndex((line) => RULE.test(line));
  const head = (rule < 0 ? lines : lines.slice(0, rule)).map((line) => line.trim());
  if (rule < 0) return { head, body: head.some((line) => NO_BODY.test(line)) ? bodyOf("", []) : undefined };
  const end = lines.findLastIndex((line) => RULE.test(line));
  const text = joinedLines(lines.slice(rule + 1, end > rule ? end : undefined));
  return { head, body: bodyOf(text, [], cutOff || end === rule) };
}

/** The log policy of the Azure SDK for Go. A response repeats its request's line and headers before its own. */
export const azcore: Dialect = {
  name: "azcore",
  opening: new RegExp(`^(?:(?:${STAMP})?${TITLE}|${STAMP}Retry: )`),
  extent: (first) => (first.includes("(Try=") ? new Block() : undefined),
  read(entry, outlet) {
    const [title = "", requestLine = "", ...rest] = entry.lines;
    // The retry policy mentions each call once more.
    if (!title.includes("(Try=")) return true;
    const [, method, url = ""] = REQUEST_LINE.exec(requestLine) ?? [];
    if (!method) return false;
    const statusAt = rest.findIndex((line) => STATUS.test(line));
    const isRequest = title.includes("OUTGOING");
    const { head, body } = partsOf(isRequest ? rest : rest.slice(statusAt + 1), entry.cutOff);
    const headers = headersOf(head);
    const asked = isRequest ? headers : headersOf(rest.slice(0, statusAt).map((line) => line.trim()));
    const call = callOf(entry.fields, outlet.provider);
    call.pairId ??= headerOf({ headers: asked }, "x-ms-client-request-id");
    const message = messageOf(entry, call, body ?? (isRequest ? missingBody(method) : unloggedBody()), headers);
    // Where this provider leaves the bodies out here, it logs each call again once that is over.
    const isLoggedAgain = outlet.provider === "azapi";
    if (isRequest) {
      const request = requestOf(message, method, url);
      if (isLoggedAgain && !body) outlet.pending.hold(request);
      else outlet.request(request);
      return true;
    }
    if (isLoggedAgain) outlet.pending.returned(requestOf(message, method, url));
    // A call that failed on its way has no status.
    if (statusAt >= 0 && (body || !isLoggedAgain))
      outlet.response(responseOf(message, STATUS.exec(rest[statusAt] ?? "")?.[1], url, method));
    return true;
  },
};
