import { structuredDialect } from "../http/structured.js";

/** The plugin SDK's logging transport, and Speakeasy's, which uses the same names. Each header is a field. */
export const sdkFields = structuredDialect({
  name: "sdk-fields",
  request: {
    message: "Sending HTTP Request",
    method: "tf_http_req_method",
    url: "tf_http_req_uri",
    body: "tf_http_req_body",
    version: "tf_http_req_version",
  },
  response: {
    message: "Received HTTP Response",
    status: "tf_http_res_status_code",
    reason: "tf_http_res_status_reason",
    body: "tf_http_res_body",
    version: "tf_http_res_version",
  },
  wanted: "tf_http_(?!op)",
  describe(call, fields) {
    call.pairId = fields.get("tf_http_trans_id") ?? call.pairId;
  },
});
