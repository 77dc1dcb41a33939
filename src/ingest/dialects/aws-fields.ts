import { interned, memoized } from "../../model/text.js";
import { structuredDialect } from "../http/structured.js";

const headerName = memoized((field) => {
  if (field === "http.user_agent") return "user-agent";
  return interned(/^http\.(?:request|response)\.header\.(.+)/.exec(field)?.[1]?.replaceAll("_", "-") ?? "");
});

/** The format of aws-sdk-go-base, used by the aws and awscc providers and the S3 backend. */
export const awsFields = structuredDialect({
  name: "aws-fields",
  request: { message: "HTTP Request Sent", method: "http.method", url: "http.url", body: "http.request.body" },
  response: { message: "HTTP Response Received", status: "http.status_code", body: "http.response.body" },
  wanted: String.raw`http\.(?!duration|\w+_content_length)|(?:rpc|aws)\.(?:method|operation|service)`,
  headerName: (field) => (field.charCodeAt(0) === 104 ? headerName(field) : ""),
  describe(call, fields) {
    const operation = fields.get("rpc.method") ?? fields.get("aws.operation");
    const slash = operation?.lastIndexOf("/") ?? -1;
    call.service = fields.get("rpc.service") ?? fields.get("aws.service") ?? operation?.slice(0, Math.max(slash, 0));
    call.action = operation?.slice(slash + 1);
  },
});
