import type { Call, HttpMessage } from "../../model/exchange.js";
import { detach } from "../../model/text.js";
import type { Entry } from "../framing/entry.js";
import { linesLike } from "../framing/extents.js";
import type { Dialect } from "../http/dialect.js";
import {
  bodyOf,
  callOf,
  headersOf,
  METHOD,
  messageOf,
  requestOf,
  responseOf,
  unloggedBody,
  withElisions,
} from "../http/message.js";

const ELISIONS = /\*\*REDACTED\*\*|\.\.\. \(\d+ (?:more bytes|additional elements)\)/;
const STATUS_LINE = /^< (?:(HTTP\/[\d.]+) (\d{3}[\w -]*)|Error: )/;

function partOf(entry: Entry, call: Call, marked: readonly string[], version?: string): HttpMessage {
  const lines = marked.map((line) => line.replace(/^[<>](?: |$)/, ""));
  const headers = headersOf(lines.filter((line) => line.startsWith("* ")).map((line) => line.slice(2)));
  const text = lines.filter((line) => !line.startsWith("* ")).join("\n");
  // A stream is logged as the name of its type.
  const body = /^<[\w.]+>$/.test(text)
    ? unloggedBody()
    : withElisions(bodyOf(detach(text), [], entry.cutOff), ELISIONS);
  return messageOf(entry, call, body, headers, version);
}

/** databricks-sdk-go logs a whole call in one entry, and shortens long strings and lists. */
export const databricks: Dialect = {
  name: "databricks",
  opening: new RegExp(`^${METHOD} /(?![^ ]* HTTP/)`),
  // The mark of a request's lines may have been taken for that of a quotation.
  extent: () => linesLike(/^(?:[<>*](?: |$)|[ <{}[\]]|\w+=)/),
  read(entry, outlet) {
    const { lines, fields } = entry;
    const statusAt = lines.findIndex((line) => STATUS_LINE.test(line));
    if (statusAt < 0) return false;
    const [, version, status] = STATUS_LINE.exec(detach(lines[statusAt] ?? "")) ?? [];
    const [method = "", ...target] = lines[0]?.split(" ") ?? [];
    const asked = partOf(entry, callOf(fields, outlet.provider), lines.slice(1, statusAt));
    const answer = partOf(entry, callOf(fields, outlet.provider), lines.slice(statusAt + 1), version);
    outlet.exchange(
      requestOf(asked, method, target.join("%20")),
      status ? responseOf(answer, status.trim()) : undefined,
    );
    return true;
  },
};
