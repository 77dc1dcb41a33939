import type { LogEvent } from "../../model/event.js";
import type { Call, Header, HttpMessage } from "../../model/exchange.js";
import { LARGE_BODY } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach, interned, lastSegment, memoized } from "../../model/text.js";
import { type Fields, fieldParser } from "../hclog/fields.js";
import { bodyOf, requestOf, responseOf } from "./message.js";

/** A dialect that logs each HTTP message as one entry with fields, given here by their names. */
export interface StructuredDialect {
  message: string;
  part: "request" | "response";
  /** A request's method, or a response's status. */
  head: string;
  url?: string;
  body: string;
  /** The header that a field holds, or "" if it holds none. */
  headerName: (field: string) => string;
}

const sdkHeader = (field: string): string => (field.charCodeAt(0) >= 65 && field.charCodeAt(0) <= 90 ? field : "");
const awsHeaderName = memoized((field) => {
  if (field === "http.user_agent") return "user-agent";
  return interned(/^http\.(?:request|response)\.header\.(.+)/.exec(field)?.[1]?.replaceAll("_", "-") ?? "");
});
const awsHeader = (field: string): string => (field.charCodeAt(0) === 104 ? awsHeaderName(field) : "");

export const STRUCTURED_DIALECTS: readonly StructuredDialect[] = [
  {
    message: "Sending HTTP Request",
    part: "request",
    head: "tf_http_req_method",
    url: "tf_http_req_uri",
    body: "tf_http_req_body",
    headerName: sdkHeader,
  },
  {
    message: "Received HTTP Response",
    part: "response",
    head: "tf_http_res_status_code",
    body: "tf_http_res_body",
    headerName: sdkHeader,
  },
  {
    message: "HTTP Request Sent",
    part: "request",
    head: "http.method",
    url: "http.url",
    body: "http.request.body",
    headerName: awsHeader,
  },
  {
    message: "HTTP Response Received",
    part: "response",
    head: "http.status_code",
    body: "http.response.body",
    headerName: awsHeader,
  },
];

/** Reads the fields of an entry in any of the dialects: those that they name, those of `callOf`, and headers. */
export const parseHttpFields = fieldParser(
  String.raw`[A-Z]|http\.(?!duration|\w+_content_length)|tf_(?:http|req_id|rpc|resource_type|provider_addr)|(?:rpc|aws)\.(?:method|operation|service)`,
);

function callOf(fields: Fields, provider: string): Call {
  const operation = fields.get("rpc.method") ?? fields.get("aws.operation");
  const slash = operation?.lastIndexOf("/") ?? -1;
  const rpcId = fields.get("tf_req_id");
  return {
    provider: provider || lastSegment(fields.get("tf_provider_addr") ?? ""),
    // One RPC's calls do not overlap, so its id pairs them where there is no better one.
    pairId: fields.get("tf_http_trans_id") ?? rpcId,
    rpcId,
    rpc: fields.get("tf_rpc"),
    resourceType: fields.get("tf_resource_type"),
    service: fields.get("rpc.service") ?? fields.get("aws.service") ?? operation?.slice(0, Math.max(slash, 0)),
    action: operation?.slice(slash + 1),
  };
}

/** Each field is a slice of its entry, and would keep a large body alive after that has been given up. */
function detached(fields: Fields, body: string): Fields {
  if ((fields.get(body)?.length ?? 0) < LARGE_BODY) return fields;
  return new Map(Array.from(fields, ([name, value]) => [name, name === body ? value : detach(value)]));
}

export function readStructured(
  dialect: StructuredDialect,
  entry: Fields,
  provider: string,
  at: Moment,
  endLine: number,
): LogEvent {
  const fields = detached(entry, dialect.body);
  const headers: Header[] = [];
  fields.forEach((value, field) => {
    const name = dialect.headerName(field);
    if (name) headers.push([name, value]);
  });
  const text = fields.get(dialect.body);
  const head = fields.get(dialect.head) ?? "";
  const body = bodyOf(text ?? "", headers, text === undefined && head !== "GET");
  const message: HttpMessage = { at, endLine, call: callOf(fields, provider), headers, body };
  if (dialect.part === "response")
    return { type: "response", response: responseOf(message, Number(head) || undefined) };
  return { type: "request", request: requestOf(message, head, fields.get(dialect.url ?? "") ?? "") };
}
