import type { Call, Header } from "../../model/exchange.js";
import { LARGE_BODY } from "../../model/limits.js";
import { detach, lastSegment } from "../../model/text.js";
import { type Fields, fieldParser } from "../hclog/fields.js";
import type { Dialect } from "./dialect.js";
import { httpMessageOf, loggedBodyOf, requestOf, responseOf } from "./message.js";

/** The field names of a dialect that logs each HTTP message as one entry with fields. */
interface StructuredFormat {
  name: string;
  request: { message: string; method: string; url: string; body: string; version?: string };
  response: { message: string; status: string; body: string; reason?: string; version?: string };
  /** Regex source for the name prefixes of the fields that the dialect reads. Other fields are not parsed. */
  wanted: string;
  /** The name of the header in a field, or "" if there is none. A capitalized field is always a header. */
  headerName?(field: string): string;
  /** Adds the call details from fields that are specific to this format. */
  describe(call: Call, fields: Fields): void;
}

function structuredCallOf(fields: Fields, provider: string): Call {
  const rpcId = fields.get("tf_req_id");
  return {
    provider: provider || lastSegment(fields.get("tf_provider_addr") ?? ""),
    // One RPC's calls do not overlap, so the RPC id pairs requests with responses unless `describe` sets a better id.
    pairId: rpcId,
    rpcId,
    rpc: fields.get("tf_rpc"),
    resourceType: fields.get("tf_resource_type"),
    service: undefined,
    action: undefined,
    byBackend: (!rpcId && fields.has("tf_backend.operation")) || undefined,
  };
}

/**
 * Copies the fields of an entry with a large body. As slices of the entry, they would keep the body in memory after it
 * is released.
 */
function detachFields(fields: Fields, body: string): Fields {
  if ((fields.get(body)?.length ?? 0) < LARGE_BODY) return fields;
  return new Map(Array.from(fields, ([name, value]) => [name, name === body ? value : detach(value)]));
}

/** Joins the code and the reason. Go's reason text already starts with the code, as in "200 OK". */
function statusWithReason(code: string | undefined, reason: string | undefined): string | undefined {
  return !code || !reason ? code : reason.startsWith(code) ? reason : `${code} ${reason}`;
}

export function structuredDialect(format: StructuredFormat): Dialect {
  const { name, request, response } = format;
  return {
    name,
    opening: new RegExp(`^(?:${request.message}|${response.message})$`),
    fields: fieldParser(
      String.raw`[A-Z]|${format.wanted}|tf_(?:req_id|rpc|resource_type|provider_addr|backend\.operation)`,
    ),
    read(entry, outlet) {
      const isRequest = entry.lines[0] === request.message;
      const names = isRequest ? request : response;
      const fields = detachFields(entry.fields, names.body);
      const methodOrStatus = fields.get(isRequest ? request.method : response.status);
      // Another logger may use the same message text.
      if (methodOrStatus === undefined && !fields.has(names.body) && !fields.has(request.url)) return false;
      const headers: Header[] = [];
      fields.forEach((value, field) => {
        const header = field.charCodeAt(0) <= 90 && field.charCodeAt(0) >= 65 ? field : format.headerName?.(field);
        if (header) headers.push([header, value]);
      });
      const text = fields.get(names.body);
      const call = structuredCallOf(fields, outlet.provider);
      format.describe(call, fields);
      const body = loggedBodyOf(text ?? "", headers, entry.cutOff || (text === undefined && methodOrStatus !== "GET"));
      const message = httpMessageOf(entry, call, body, headers, names.version && fields.get(names.version));
      if (isRequest) outlet.request(requestOf(message, methodOrStatus ?? "", fields.get(request.url) ?? ""));
      else
        outlet.response(
          responseOf(message, statusWithReason(methodOrStatus, response.reason && fields.get(response.reason))),
        );
      return true;
    },
  };
}
