import { type Header, headerOf } from "../../model/exchange.js";
import { detach, joinedLines } from "../../model/text.js";
import { indentedJson, linesLike } from "../framing/extents.js";
import type { Dialect, Outlet } from "../http/dialect.js";
import type { Side } from "../http/drafts.js";
import {
  bodyOf,
  callOf,
  carriesBody,
  headersOf,
  messageOf,
  missingBody,
  requestOf,
  responseOf,
  unloggedBody,
  withElisions,
} from "../http/message.js";

const OPENING =
  /^(?:\[(\d+-\d+)\] )?(?:Open[Ss]tack|API|HuaweiCloud|FlexibleEngine|OpenTelekomCloud) Re(quest|sponse) (URL|Code|Headers|Body):/;
const ELISIONS = /"\*\*\*"|\*\* large string \*\*/;

function addHeaders(side: Side, headers: Header[], key: string | undefined, { drafts, secrets }: Outlet): void {
  const message = drafts.addHeaders(side, headers, key);
  // Only JSON is logged.
  const isJson = headerOf({ headers }, "content-type")?.includes("json") ?? side === "request";
  if (!message) secrets.inHeaders(headers);
  else if (headerOf({ headers }, "content-length") === "0") drafts.finish(message, bodyOf("", []));
  else if (!isJson) drafts.finish(message);
}

/** openstack, and the clouds whose SDKs derive from gophercloud. The start, headers and body are entries of their own. */
export const gophercloud: Dialect = {
  name: "gophercloud",
  opening: OPENING,
  extent: (first) =>
    first.includes(" Body:") ? indentedJson(first) : linesLike(/^(?:API Re\w+ Headers:|[A-Z][\w-]{0,80}: )/),
  read(entry, outlet) {
    const { drafts } = outlet;
    const [first = "", ...rest] = entry.lines;
    const [lead = "", id, word, part] = OPENING.exec(first) ?? [];
    const side = word === "quest" ? "request" : "response";
    const said = first.slice(lead.length).trim();
    const call = callOf(entry.fields, outlet.provider);
    const key = id ? detach(id) : call.rpcId;
    // huaweicloud's id is a time and a counter. Where the counter is 0, a response has a time of its own.
    if (id && !id.endsWith("-0")) call.pairId = key;
    if (part === "Body") {
      const body = withElisions(bodyOf(joinedLines([said, ...rest]), [], entry.cutOff), ELISIONS);
      if (drafts.addBody(side, body, entry.endLine, key)) return true;
      outlet.secrets.inBody(body, "");
      return false;
    }
    if (part === "URL") {
      const [method = "", url] = said.split(" ");
      if (!url || !/^[A-Z]+$/.test(method)) return false;
      drafts.begin(side, requestOf(messageOf(entry, call, missingBody(method)), method, url), carriesBody(method), key);
    } else if (part === "Code") {
      const body = said === "204" ? bodyOf("", []) : unloggedBody();
      drafts.begin(side, responseOf(messageOf(entry, call, body), said), said !== "204", key);
    }
    if (rest.length) addHeaders(side, headersOf(rest), key, outlet);
    return true;
  },
};
