import type { Call, HttpMessage } from "../../model/exchange.js";
import { detach } from "../../model/text.js";
import type { Entry } from "../framing/entry.js";
import { linesLike } from "../framing/extents.js";
import type { Dialect } from "../http/dialect.js";
import {
  callFromFields,
  HTTP_METHOD_PATTERN,
  headersOf,
  httpMessageOf,
  loggedBodyOf,
  requestOf,
  responseOf,
  unloggedBody,
  withElisions,
} from "../http/message.js";

const DATABRICKS_ELISIONS = /\*\*REDACTED\*\*|\.\.\. \(\d+ (?:more bytes|additional elements)\)/;
const STATUS_LINE = /^< (?:(HTTP\/[\d.]+) (\d{3}[\w -]*)|Error: )/;

function databricksMessageOf(entry: Entry, call: Call, marked: readonly string[], version?: string): HttpMessage {
  const lines = marked.map((line) => line.replace(/^[<>](?: |$)/, ""));
  const headers = headersOf(lines.filter((line) => line.startsWith("* ")).map((line) => line.slice(2)));
  const text = lines.filter((line) => !line.startsWith("* ")).join("\n");
  // A streamed body is logged as its Go type name, such as `<http.RoundTripper>`.
  const body = /^<[\w.]+>$/.test(text)
    ? unloggedBody()
    : withElisions(loggedBodyOf(detach(text), [], entry.cutOff), DATABRICKS_ELISIONS);
  return httpMessageOf(entry, call, body, headers, version);
}

/** databricks-sdk-go logs a whole call in one entry, and shortens long strings and lists. */
export const databricks: Dialect = {
  name: "databricks",
  opening: new RegExp(`^${HTTP_METHOD_PATTERN} /(?![^ ]* HTTP/)`),
  // The `>` before the request's lines may already have been stripped as a Markdown quote.
  extent: () => linesLike(/^(?:[<>*](?: |$)|[ <{}[\]]|\w+=)/),
  read(entry, outlet) {
    const { lines, fields } = entry;
    const statusAt = lines.findIndex((line) => STATUS_LINE.test(line));
    if (statusAt < 0) return false;
    const [, version, status] = STATUS_LINE.exec(detach(lines[statusAt] ?? "")) ?? [];
    const [method = "", ...target] = lines[0]?.split(" ") ?? [];
    const requestMessage = databricksMessageOf(
      entry,
      callFromFields(fields, outlet.provider),
      lines.slice(1, statusAt),
    );
    const responseMessage = databricksMessageOf(
      entry,
      callFromFields(fields, outlet.provider),
      lines.slice(statusAt + 1),
      version,
    );
    outlet.exchange(
      requestOf(requestMessage, method, target.join("%20")),
      status ? responseOf(responseMessage, status.trim()) : undefined,
    );
    return true;
  },
};
