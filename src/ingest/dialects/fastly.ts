import { joinedLines } from "../../model/text.js";
import { indentedJson } from "../framing/extents.js";
import type { Dialect } from "../http/dialect.js";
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
} from "../http/message.js";

const FASTLY_OPENING = /^Fastly (-->|<--|(?:Response )?(?:Header|Body):) /;

/**
 * Fastly logs separate entries for the start of a message, each header and the body. A response body is logged only for
 * status 400 and above.
 */
export const fastly: Dialect = {
  name: "fastly",
  opening: FASTLY_OPENING,
  extent: indentedJson,
  read(entry, { drafts, provider, secrets }) {
    const [prefix = "", part = ""] = FASTLY_OPENING.exec(entry.lines[0] ?? "") ?? [];
    const content = joinedLines(entry.lines).slice(prefix.length);
    const call = callFromFields(entry.fields, provider);
    const side = part === "<--" || part.startsWith("Response") ? "response" : "request";
    if (part === "-->") {
      const [method = "", url = ""] = content.split(" ");
      drafts.begin(side, requestOf(httpMessageOf(entry, call, missingBody(method)), method, url), carriesBody(method));
    } else if (part === "<--") {
      const response = responseOf(httpMessageOf(entry, call, unloggedBody()), content);
      drafts.begin(side, response, (response.status ?? 0) >= 400);
    } else if (part.endsWith("Header:")) {
      const headers = headersOf([content]);
      if (!drafts.addHeaders(side, headers, call.rpcId)) secrets.inHeaders(headers);
    } else {
      const body = loggedBodyOf(content, []);
      if (!drafts.addBody(side, body, entry.endLine, call.rpcId)) secrets.inBody(body, "");
    }
    return true;
  },
};
