import type { Dialect } from "../http/dialect.js";
import { DumpExtent, dumpedRequest, emitDump, parseDump } from "../http/dump.js";
import {
  callFromFields,
  carriesBody,
  HTTP_METHOD_PATTERN,
  httpMessageOf,
  loggedBodyOf,
  requestOf,
} from "../http/message.js";
import { BANNER_FORMAT } from "./sdk-banner.js";

const ELASTICSEARCH_OPENING = new RegExp(
  String.raw`^[a-z]+ (?:request|API Response for) \[(${HTTP_METHOD_PATTERN}) (\S+)\] (executed\.|dump:|Details:)`,
);

/**
 * The elasticstack provider's Elasticsearch client. It logs an "executed" line after each call, and dumps a request
 * only if the request has a body.
 */
export const elasticsearch: Dialect = {
  name: "elasticsearch",
  opening: ELASTICSEARCH_OPENING,
  extent: (first) => (first.includes("] executed.") ? undefined : new DumpExtent(BANNER_FORMAT, first)),
  read(entry, outlet) {
    const { drafts, provider } = outlet;
    const [, method = "", url = "", part] = ELASTICSEARCH_OPENING.exec(entry.lines[0] ?? "") ?? [];
    const call = callFromFields(entry.fields, provider);
    const key = `${call.rpcId} ${method} ${url}`;
    if (part === "executed.") {
      const request = requestOf(httpMessageOf(entry, call, loggedBodyOf("", [])), method, url);
      drafts.begin("request", request, carriesBody(method), key);
      return true;
    }
    const dump = parseDump(entry.lines, BANNER_FORMAT);
    if (dump && part === "dump:") {
      const { headers, body } = dumpedRequest(dump, entry, provider);
      const request = drafts.addHeaders("request", headers, key);
      if (request) drafts.finish(request, body);
      return request !== undefined || emitDump(dump, entry, outlet);
    }
    for (const request of drafts.awaitingBody("request", key)) drafts.finish(request);
    drafts.settle(entry.at.time);
    return emitDump(dump, entry, outlet, { method, url });
  },
};
