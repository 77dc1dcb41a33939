import type { Dialect } from "../http/dialect.js";
import { callOf, METHOD, messageOf, missingBody, requestOf, responseOf, unloggedBody } from "../http/message.js";

const ATTEMPT = String.raw`(${METHOD}) (http\S+?)(?: \(status: (\d{3})\))?`;
const RETRY = new RegExp(`^(?:${ATTEMPT}: retrying in |retrying request$)`);
const DESCRIBED = new RegExp(`${ATTEMPT}(?::? retrying in |"|$)`);

/**
 * go-retryablehttp's line between two attempts: it is the response to one and the request of the next. The first attempt
 * is a plain `METHOD URL`, which the general reader takes.
 */
export const retryablehttp: Dialect = {
  name: "retryablehttp",
  opening: RETRY,
  sparse: true,
  read(entry, outlet) {
    const [, method, url, status] = DESCRIBED.exec(entry.fields.get("request") ?? entry.lines[0] ?? "") ?? [];
    if (!method || !url) return false;
    const call = callOf(entry.fields, outlet.provider);
    if (status) outlet.response(responseOf(messageOf(entry, call, unloggedBody()), status, url, method));
    outlet.request(requestOf(messageOf(entry, call, missingBody(method)), method, url));
    return true;
  },
};
