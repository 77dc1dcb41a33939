import { joinedLines } from "../../model/text.js";
import { indentedJson } from "../framing/extents.js";
import type { Dialect } from "../http/dialect.js";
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
} from "../http/message.js";

const OPENING = /^Fastly (-->|<--|(?:Response )?(?:Header|Body):) /;

/** An entry for the start of a message, for each header and for the body. A response's body is logged only from 400 up. */
export const fastly: Dialect = {
  name: "fastly",
  opening: OPENING,
  extent: indentedJson,
  read(entry, { drafts, provider, secrets }) {
    const [lead = "", part = ""] = OPENING.exec(entry.lines[0] ?? "") ?? [];
    const said = joinedLines(entry.lines).slice(lead.length);
    const call = callOf(entry.fields, provider);
    const side = part === "<--" || part.startsWith("Response") ? "response" : "request";
    if (part === "-->") {
      const [method = "", url = ""] = said.split(" ");
      drafts.begin(side, requestOf(messageOf(entry, call, missingBody(method)), method, url), carriesBody(method));
    } else if (part === "<--") {
      const response = responseOf(messageOf(entry, call, unloggedBody()), said);
      drafts.begin(side, response, (response.status ?? 0) >= 400);
    } else if (part.endsWith("Header:")) {
      const headers = headersOf([said]);
      if (!drafts.addHeaders(side, headers, call.rpcId)) secrets.inHeaders(headers);
    } else {
      const body = bodyOf(said, []);
      if (!drafts.addBody(side, body, entry.endLine, call.rpcId)) secrets.inBody(body, "");
    }
    return true;
  },
};
