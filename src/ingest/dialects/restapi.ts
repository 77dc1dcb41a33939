import { fieldParser } from "../hclog/fields.js";
import type { Dialect } from "../http/dialect.js";
import { DumpExtent, dumpedRequest, emitDump, isResponse, parseDump } from "../http/dump.js";
import { callFromFields, httpMessageOf, loggedBodyOf, missingBody, requestOf } from "../http/message.js";

/** restapi's entry for each request. Its responses are only in its dumps, which name no RPC. */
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

/** What restapi prints with `debug = true`. A request's dump lacks its body, and may overtake the entry that has it. */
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
