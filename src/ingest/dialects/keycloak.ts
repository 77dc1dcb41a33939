import { fieldParser } from "../hclog/fields.js";
import type { Dialect } from "../http/dialect.js";
import { callFromFields, httpMessageOf, loggedBodyOf, missingBody, requestOf, responseOf } from "../http/message.js";

const KNOWN_FIELD = /^(?:@|tf_|(?:timestamp|method|path|status|body|request|response)$)/;

/**
 * Keycloak logs each message as one entry with fields. A login has no method or path, so it is not listed as a call.
 */
export const keycloak: Dialect = {
  name: "keycloak",
  opening: /^(?:Sending request|Received response|(?:Login|Refresh) re(?:quest|sponse))$/,
  fields: fieldParser(),
  read(entry, outlet) {
    const { lines, fields } = entry;
    const [method, path, status, text] = ["method", "path", "status", "body"].map((name) => fields.get(name));
    const call = callFromFields(fields, outlet.provider);
    // Other clients log the same message with different fields. Leave those entries to the general reader.
    if (Array.from(fields.keys()).some((name) => !KNOWN_FIELD.test(name))) return false;
    if (lines[0] === "Sending request" && method && path) {
      const body = text === undefined ? missingBody(method) : loggedBodyOf(text, []);
      outlet.request(requestOf(httpMessageOf(entry, call, body), method, path));
    } else if (lines[0] === "Received response" && /^\d{3} /.test(status ?? "")) {
      outlet.response(responseOf(httpMessageOf(entry, call, loggedBodyOf(text ?? "", [])), status));
    } else {
      const login = fields.get("request") ?? fields.get("response");
      if (!login || !/^(?:Login|Refresh)/.test(lines[0] ?? "")) return false;
      outlet.secrets.inBody(loggedBodyOf(login, []), "");
    }
    return true;
  },
};
