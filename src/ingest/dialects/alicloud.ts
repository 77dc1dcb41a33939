import { parseWholeJson } from "../../api/body/json.js";
import type { Body } from "../../model/exchange.js";
import { detach, joinedLines } from "../../model/text.js";
import { stringOf } from "../../model/value.js";
import { linesUntil } from "../framing/extents.js";
import type { Dialect } from "../http/dialect.js";
import { callFromFields, httpMessageOf, loggedBodyOf, requestOf, responseOf, unloggedBody } from "../http/message.js";

const ALICLOUD_OPENING = /^\*{15} (\S{1,200}) Response \*{15}/;
const CALL_METADATA = /Domain:(\S*), Version:\S*, ActionName:\S*, Method:(\w*), Product:/;
const REQUEST_SECTION = /^\*{15} \S* Request \*{15}\n(".*")$/m;

/** The provider logs JSON only for calls made with a map. Other calls are logged in Go's struct notation. */
function jsonBody(text: string | undefined): Body {
  return text?.startsWith('{"') ? loggedBodyOf(text, []) : unloggedBody();
}

/** alicloud logs the response first, then the request. It logs no status, but only successful calls have a response. */
export const alicloud: Dialect = {
  name: "alicloud",
  opening: ALICLOUD_OPENING,
  extent: () => linesUntil(/^\*{30}$/),
  read(entry, outlet) {
    const [title = "", ...rest] = entry.lines;
    const text = joinedLines(rest);
    const metadata = CALL_METADATA.exec(text);
    const returned = text.slice(0, metadata?.index ?? text.indexOf("\n")).trim();
    const sent = stringOf(parseWholeJson(REQUEST_SECTION.exec(text)?.[1] ?? ""));
    const name = detach(ALICLOUD_OPENING.exec(title)?.[1] ?? "");
    // For REST-style services the title has a path instead of an action, and no method is logged.
    const path = name.startsWith("/") ? name : undefined;
    const call = { ...callFromFields(entry.fields, outlet.provider), action: path ? undefined : name };
    const url = (metadata?.[1] ? `https://${metadata[1]}` : "") + (path ?? "/");
    const failed = /^(?:null|<nil>|map\[\]|)$/.test(returned);
    outlet.exchange(
      requestOf(httpMessageOf(entry, call, jsonBody(sent)), metadata?.[2] || (path ? "" : "POST"), url),
      failed ? undefined : responseOf(httpMessageOf(entry, call, jsonBody(returned)), "200"),
    );
    return true;
  },
};
