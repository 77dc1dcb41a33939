import { parseWholeJson } from "../../api/body/json.js";
import type { Header, HttpMessage } from "../../model/exchange.js";
import { isJsonObject, type JsonObject, stringOf } from "../../model/value.js";
import type { Entry } from "../framing/entry.js";
import type { Dialect } from "../http/dialect.js";
import { bodyOf, callOf, messageOf, requestOf, responseOf } from "../http/message.js";

const LEAD = "Live traffic: ";

function partOf(entry: Entry, provider: string, { headers, body }: JsonObject): HttpMessage {
  const pairs = Object.entries(isJsonObject(headers) ? headers : {});
  const named = pairs.map(([name, value]): Header => [name, stringOf(value) ?? ""]);
  return messageOf(entry, callOf(entry.fields, provider), bodyOf(stringOf(body) ?? "", []), named);
}

/** One line of JSON holds a whole call. From 2.11 its bodies are withheld. */
export const azapi: Dialect = {
  name: "azapi",
  opening: new RegExp(`^${LEAD}\\{`),
  read(entry, outlet) {
    const traffic = parseWholeJson(entry.lines[0]?.slice(LEAD.length) ?? "");
    const { request, response } = isJsonObject(traffic) ? traffic : {};
    if (!isJsonObject(request) || !isJsonObject(response)) return false;
    const { provider } = outlet;
    const asked = requestOf(
      partOf(entry, provider, request),
      stringOf(request.method) ?? "",
      stringOf(request.url) ?? "",
    );
    // Where the call failed on its way, the status is 0 and the body is Go's error.
    const status = Number(response.statusCode) ? String(response.statusCode) : undefined;
    outlet.pending.returned(asked);
    outlet.exchange(asked, status ? responseOf(partOf(entry, provider, response), status) : undefined);
    return true;
  },
};
