import { parseWholeJson } from "../../api/body/json.js";
import type { Header, HttpMessage } from "../../model/exchange.js";
import { isJsonObject, type JsonObject, stringOf } from "../../model/value.js";
import type { Entry } from "../framing/entry.js";
import type { Dialect } from "../http/dialect.js";
import { callFromFields, httpMessageOf, loggedBodyOf, requestOf, responseOf } from "../http/message.js";

const LIVE_TRAFFIC_PREFIX = "Live traffic: ";

function azapiMessageOf(entry: Entry, provider: string, { headers, body }: JsonObject): HttpMessage {
  const pairs = Object.entries(isJsonObject(headers) ? headers : {});
  const named = pairs.map(([name, value]): Header => [name, stringOf(value) ?? ""]);
  return httpMessageOf(entry, callFromFields(entry.fields, provider), loggedBodyOf(stringOf(body) ?? "", []), named);
}

/** azapi logs a whole call as one line of JSON. From version 2.11, the bodies are redacted. */
export const azapi: Dialect = {
  name: "azapi",
  opening: new RegExp(`^${LIVE_TRAFFIC_PREFIX}\\{`),
  read(entry, outlet) {
    const traffic = parseWholeJson(entry.lines[0]?.slice(LIVE_TRAFFIC_PREFIX.length) ?? "");
    const { request, response } = isJsonObject(traffic) ? traffic : {};
    if (!isJsonObject(request) || !isJsonObject(response)) return false;
    const { provider } = outlet;
    const parsedRequest = requestOf(
      azapiMessageOf(entry, provider, request),
      stringOf(request.method) ?? "",
      stringOf(request.url) ?? "",
    );
    // After a transport error, the status is 0 and the body is the Go error message.
    const status = Number(response.statusCode) ? String(response.statusCode) : undefined;
    outlet.pending.returned(parsedRequest);
    outlet.exchange(parsedRequest, status ? responseOf(azapiMessageOf(entry, provider, response), status) : undefined);
    return true;
  },
};
