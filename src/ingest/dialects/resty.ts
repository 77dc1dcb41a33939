import type { HttpMessage } from "../../model/exchange.js";
import { joinedLines } from "../../model/text.js";
import type { Entry } from "../framing/entry.js";
import { linesUntil } from "../framing/extents.js";
import type { Dialect } from "../http/dialect.js";
import { bodyOf, callOf, headersOf, METHOD, messageOf, requestOf, responseOf, unloggedBody } from "../http/message.js";

const REQUEST_LINE = new RegExp(String.raw`^(${METHOD}) {2}(\S+)(?: {2}(HTTP/[\d.]+))?`, "m");
const BODY = /^BODY *: ?\n([\s\S]*?)\n?(?:^[-=]{40,}|$(?![\s\S]))/m;

function labelled(text: string, label: string): string | undefined {
  return new RegExp(`^${label} *: (.+)`, "m").exec(text)?.[1];
}

function overlap(line: string, body: string): boolean {
  return body.includes(line) || line.includes(body.slice(body.lastIndexOf("\n") + 1));
}

function partOf(entry: Entry, provider: string, text: string, version: string | undefined): HttpMessage {
  const head = text.slice(text.search(/^HEADERS/m), text.search(/^BODY/m));
  const headers = headersOf(
    head
      .split("\n")
      .slice(1)
      .map((line) => line.trim()),
  );
  const logged = BODY.exec(text)?.[1]?.trim();
  // One entry holds two messages, and a cut in the other one or in a header does not touch this body.
  const splices = logged ? entry.splices.filter(({ line }) => overlap(line.trim(), logged)) : entry.splices;
  // In place of a body there may be a remark between stars.
  const shown = logged === "***** NO CONTENT *****" ? "" : logged;
  const body = shown === undefined || shown.startsWith("*****") ? unloggedBody() : bodyOf(shown, [], entry.cutOff);
  return messageOf({ ...entry, splices }, callOf(entry.fields, provider), body, headers, version);
}

/** The resty library's debug mode, which logs a whole call in one entry. */
export const resty: Dialect = {
  name: "resty",
  opening: /^~~~ REQUEST ~~~$/,
  extent: () => linesUntil(/^={40,}$/),
  read(entry, outlet) {
    const [asked = "", answer] = joinedLines(entry.lines).split("~~~ RESPONSE ~~~");
    const [, method, target = "", version] = REQUEST_LINE.exec(asked) ?? [];
    if (!method) return false;
    const request = requestOf(partOf(entry, outlet.provider, asked, version), method, target);
    const host = labelled(asked, "HOST");
    if (host) request.origin ||= `//${host}`;
    if (answer === undefined) outlet.request(request);
    else {
      const head = partOf(entry, outlet.provider, answer, labelled(answer, "PROTO"));
      outlet.exchange(request, responseOf(head, labelled(answer, "STATUS")));
    }
    return true;
  },
};
