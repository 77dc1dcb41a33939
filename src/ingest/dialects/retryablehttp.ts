import type { Dialect } from "../http/dialect.js";
import {
  callFromFields,
  HTTP_METHOD_PATTERN,
  httpMessageOf,
  missingBody,
  requestOf,
  responseOf,
  unloggedBody,
} from "../http/message.js";

const ATTEMPT = String.raw`(${HTTP_METHOD_PATTERN}) (http\S+?)(?: \(status: (\d{3})\))?`;
const RETRY_OPENING = new RegExp(`^(?:${ATTEMPT}: retrying in |retrying request$)`);
const ATTEMPT_DETAILS = new RegExp(`${ATTEMPT}(?::? retrying in |"|$)`);

/**
 * The line that go-retryablehttp logs between two attempts. It stands for both the response to the failed attempt and
 * the next request. The first attempt is logged as a plain `METHOD URL`, which the general reader handles.
 */
export const retryablehttp: Dialect = {
  name: "retryablehttp",
  opening: RETRY_OPENING,
  sparse: true,
  read(entry, outlet) {
    const [, method, url, status] = ATTEMPT_DETAILS.exec(entry.fields.get("request") ?? entry.lines[0] ?? "") ?? [];
    if (!method || !url) return false;
    const call = callFromFields(entry.fields, outlet.provider);
    if (status) outlet.response(responseOf(httpMessageOf(entry, call, unloggedBody()), status, url, method));
    outlet.request(requestOf(httpMessageOf(entry, call, missingBody(method)), method, url));
    return true;
  },
};
