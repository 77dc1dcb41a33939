import type { Dialect } from "../http/dialect.js";
import { DumpExtent, dumpedRequest, emitDump, parseDump } from "../http/dump.js";
import { bodyOf, callOf, carriesBody, METHOD, messageOf, requestOf } from "../http/message.js";
import { BANNERED } from "./sdk-banner.js";

const OPENING = new RegExp(
  String.raw`^[a-z]+ (?:request|API Response for) \[(${METHOD}) (\S+)\] (executed\.|dump:|Details:)`,
);

/** elasticstack's Elasticsearch client. It announces each call once it is over, and dumps only a request with a body. */
export const elasticsearch: Dialect = {
  name: "elasticsearch",
  opening: OPENING,
  extent: (first) => (first.includes("] executed.") ? undefined : new DumpExtent(BANNERED, first)),
  read(entry, outlet) {
    const { drafts, provider } = outlet;
    const [, method = "", url = "", part] = OPENING.exec(entry.lines[0] ?? "") ?? [];
    const call = callOf(entry.fields, provider);
    const key = `${call.rpcId} ${method} ${url}`;
    if (part === "executed.") {
      const request = requestOf(messageOf(entry, call, bodyOf("", [])), method, url);
      drafts.begin("request", request, carriesBody(method), key);
      return true;
    }
    const dump = parseDump(entry.lines, BANNERED);
    if (dump && part === "dump:") {
      const { headers, body } = dumpedRequest(dump, entry, provider);
      const request = drafts.addHeaders("request", headers, key);
      if (request) drafts.finish(request, body);
      return request !== undefined || emitDump(dump, entry, outlet);
    }
    for (const request of drafts.takers("request", key)) drafts.finish(request);
    drafts.settle(entry.at.time);
    return emitDump(dump, entry, outlet, { method, url });
  },
};
