import { parseWholeJson } from "../../api/body/json.js";
import type { Body } from "../../model/exchange.js";
import { detach, joinedLines } from "../../model/text.js";
import { stringOf } from "../../model/value.js";
import { linesUntil } from "../framing/extents.js";
import type { Dialect } from "../http/dialect.js";
import { bodyOf, callOf, messageOf, requestOf, responseOf, unloggedBody } from "../http/message.js";

const OPENING = /^\*{15} (\S{1,200}) Response \*{15}/;
const ABOUT = /Domain:(\S*), Version:\S*, ActionName:\S*, Method:(\w*), Product:/;
const REQUEST = /^\*{15} \S* Request \*{15}\n(".*")$/m;

/** Only the calls made with a map are logged as JSON. The others are in Go's own notation. */
function jsonBody(text: string | undefined): Body {
  return text?.startsWith('{"') ? bodyOf(text, []) : unloggedBody();
}

/** A response and then its request. No status is shown, but only a call that succeeded has a response here. */
export const alicloud: Dialect = {
  name: "alicloud",
  opening: OPENING,
  extent: () => linesUntil(/^\*{30}$/),
  read(entry, outlet) {
    const [title = "", ...rest] = entry.lines;
    const text = joinedLines(rest);
    const about = ABOUT.exec(text);
    const returned = text.slice(0, about?.index ?? text.indexOf("\n")).trim();
    const sent = stringOf(parseWholeJson(REQUEST.exec(text)?.[1] ?? ""));
    const name = detach(OPENING.exec(title)?.[1] ?? "");
    // The REST-style services are logged under their path, and with no method.
    const path = name.startsWith("/") ? name : undefined;
    const call = { ...callOf(entry.fields, outlet.provider), action: path ? undefined : name };
    const url = (about?.[1] ? `https://${about[1]}` : "") + (path ?? "/");
    const failed = /^(?:null|<nil>|map\[\]|)$/.test(returned);
    outlet.exchange(
      requestOf(messageOf(entry, call, jsonBody(sent)), about?.[2] || (path ? "" : "POST"), url),
      failed ? undefined : responseOf(messageOf(entry, call, jsonBody(returned)), "200"),
    );
    return true;
  },
};
