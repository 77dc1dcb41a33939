import { fieldParser } from "../hclog/fields.js";
import type { Dialect } from "../http/dialect.js";
import { DumpExtent, dumpedRequest, emitDump, isResponse, parseDump } from "../http/dump.js";
import { callFromFields, httpMessageOf, loggedBodyOf, missingBody, requestOf } from "../http/message.js";

/** The entry that restapi logs for each request. Responses appear only in restapi's dumps, which have no RPC id. */
export const restapiRequests: Dialect = {
  name: "restapi-requests",
  opening: /^Sending request$/,
  fields: fieldParser(),
  read(entry, outlet) {
    const [method, url, data] = ["method", "fullURI", "data"].map((name) => entry.fields.get(name));
    if (!method || !url) return false;
    const call = { ...callFromFields(entry.fields, outlet.provider), pairId: undefined };
    outlet.request(requestOf(httpMessageOf(entry, call, loggedBodyOf(data ?? "", [])), method, url));
    return true;
  },
};

/**
 * The dumps that restapi prints with `debug = true`. A request dump has no body, and may appear before the "Sending
 * request" entry that has the body.
 */
export const restapiDumps: Dialect = {
  name: "restapi-dumps",
  opening: /^----- HTTP Re(?:quest|sponse) -----$/,
  extent: (first) => new DumpExtent({}, first),
  read(entry, outlet) {
    const dump = parseDump(entry.lines, {});
    if (dump && !isResponse(dump)) {
      const request = dumpedRequest(dump, entry, outlet.provider);
      if (!dump.body) request.body = missingBody(request.method);
      outlet.drafts.begin("request", request, false);
      return true;
    }
    outlet.drafts.settle();
    return emitDump(dump, entry, outlet);
  },
};
