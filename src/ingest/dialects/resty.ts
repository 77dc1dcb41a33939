import type { HttpMessage } from "../../model/exchange.js";
import { joinedLines } from "../../model/text.js";
import type { Entry } from "../framing/entry.js";
import { linesUntil } from "../framing/extents.js";
import type { Dialect } from "../http/dialect.js";
import {
  callFromFields,
  HTTP_METHOD_PATTERN,
  headersOf,
  httpMessageOf,
  loggedBodyOf,
  requestOf,
  responseOf,
  unloggedBody,
} from "../http/message.js";

const RESTY_REQUEST_LINE = new RegExp(String.raw`^(${HTTP_METHOD_PATTERN}) {2}(\S+)(?: {2}(HTTP/[\d.]+))?`, "m");
const BODY = /^BODY *: ?\n([\s\S]*?)\n?(?:^[-=]{40,}|$(?![\s\S]))/m;

function valueOfLabel(text: string, label: string): string | undefined {
  return new RegExp(`^${label} *: (.+)`, "m").exec(text)?.[1];
}

function overlap(line: string, body: string): boolean {
  return body.includes(line) || line.includes(body.slice(body.lastIndexOf("\n") + 1));
}

function restyMessageOf(entry: Entry, provider: string, text: string, version: string | undefined): HttpMessage {
  const head = text.slice(text.search(/^HEADERS/m), text.search(/^BODY/m));
  const headers = headersOf(
    head
      .split("\n")
      .slice(1)
      .map((line) => line.trim()),
  );
  const logged = BODY.exec(text)?.[1]?.trim();
  // The entry holds both request and response. Ignore cuts in the other message or in a header: this body is intact.
  const splices = logged ? entry.splices.filter(({ line }) => overlap(line.trim(), logged)) : entry.splices;
  // resty may log a placeholder between asterisks instead of the body.
  const shown = logged === "***** NO CONTENT *****" ? "" : logged;
  const body =
    shown === undefined || shown.startsWith("*****") ? unloggedBody() : loggedBodyOf(shown, [], entry.cutOff);
  return httpMessageOf({ ...entry, splices }, callFromFields(entry.fields, provider), body, headers, version);
}

/** The resty library's debug mode, which logs a whole call in one entry. */
export const resty: Dialect = {
  name: "resty",
  opening: /^~~~ REQUEST ~~~$/,
  extent: () => linesUntil(/^={40,}$/),
  read(entry, outlet) {
    const [requestText = "", responseText] = joinedLines(entry.lines).split("~~~ RESPONSE ~~~");
    const [, method, target = "", version] = RESTY_REQUEST_LINE.exec(requestText) ?? [];
    if (!method) return false;
    const request = requestOf(restyMessageOf(entry, outlet.provider, requestText, version), method, target);
    const host = valueOfLabel(requestText, "HOST");
    if (host) request.origin ||= `//${host}`;
    if (responseText === undefined) outlet.request(request);
    else {
      const head = restyMessageOf(entry, outlet.provider, responseText, valueOfLabel(responseText, "PROTO"));
      outlet.exchange(request, responseOf(head, valueOfLabel(responseText, "STATUS")));
    }
    return true;
  },
};
