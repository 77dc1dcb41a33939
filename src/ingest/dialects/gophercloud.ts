import { type Header, headerOf } from "../../model/exchange.js";
import { detach, joinedLines } from "../../model/text.js";
import { indentedJson, linesLike } from "../framing/extents.js";
import type { Dialect, Outlet } from "../http/dialect.js";
import type { MessageSide } from "../http/drafts.js";
import {
  callFromFields,
  carriesBody,
  headersOf,
  httpMessageOf,
  loggedBodyOf,
  missingBody,
  requestOf,
  responseOf,
  unloggedBody,
  withElisions,
} from "../http/message.js";

const GOPHERCLOUD_OPENING =
  /^(?:\[(\d+-\d+)\] )?(?:Open[Ss]tack|API|HuaweiCloud|FlexibleEngine|OpenTelekomCloud) Re(quest|sponse) (URL|Code|Headers|Body):/;
const GOPHERCLOUD_ELISIONS = /"\*\*\*"|\*\* large string \*\*/;

function addDraftHeaders(
  side: MessageSide,
  headers: Header[],
  key: string | undefined,
  { drafts, secrets }: Outlet,
): void {
  const message = drafts.addHeaders(side, headers, key);
  // gophercloud logs only JSON bodies, so do not wait for any other kind.
  const isJson = headerOf({ headers }, "content-type")?.includes("json") ?? side === "request";
  if (!message) secrets.inHeaders(headers);
  else if (headerOf({ headers }, "content-length") === "0") drafts.finish(message, loggedBodyOf("", []));
  else if (!isJson) drafts.finish(message);
}

/**
 * openstack, and other providers whose SDKs derive from gophercloud. The start line, headers and body are logged as
 * separate entries.
 */
export const gophercloud: Dialect = {
  name: "gophercloud",
  opening: GOPHERCLOUD_OPENING,
  extent: (first) =>
    first.includes(" Body:") ? indentedJson(first) : linesLike(/^(?:API Re\w+ Headers:|[A-Z][\w-]{0,80}: )/),
  read(entry, outlet) {
    const { drafts } = outlet;
    const [first = "", ...rest] = entry.lines;
    const [prefix = "", id, word, part] = GOPHERCLOUD_OPENING.exec(first) ?? [];
    const side = word === "quest" ? "request" : "response";
    const content = first.slice(prefix.length).trim();
    const call = callFromFields(entry.fields, outlet.provider);
    const key = id ? detach(id) : call.rpcId;
    // huaweicloud's id is `<time>-<counter>`. If the counter is 0, the response has a different time from the request,
    // so the id cannot pair them.
    if (id && !id.endsWith("-0")) call.pairId = key;
    if (part === "Body") {
      const body = withElisions(loggedBodyOf(joinedLines([content, ...rest]), [], entry.cutOff), GOPHERCLOUD_ELISIONS);
      if (drafts.addBody(side, body, entry.endLine, key)) return true;
      outlet.secrets.inBody(body, "");
      return false;
    }
    if (part === "URL") {
      const [method = "", url] = content.split(" ");
      if (!url || !/^[A-Z]+$/.test(method)) return false;
      drafts.begin(
        side,
        requestOf(httpMessageOf(entry, call, missingBody(method)), method, url),
        carriesBody(method),
        key,
      );
    } else if (part === "Code") {
      const body = content === "204" ? loggedBodyOf("", []) : unloggedBody();
      drafts.begin(side, responseOf(httpMessageOf(entry, call, body), content), content !== "204", key);
    }
    if (rest.length) addDraftHeaders(side, headersOf(rest), key, outlet);
    return true;
  },
};
