// Three made-up providers, each with its own style of API and its own dialect. `call` yields the messages of one
// request and its response, and between them a number: the milliseconds that the API takes.

const pascal = (name) => name.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** Values under the API's names. The keys of labels are the user's own. */
function spelt(value, spell) {
  if (Array.isArray(value)) return value.map((item) => spelt(item, spell));
  if (typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [spell(name), name === "labels" ? member : spelt(member, spell)]),
  );
}

function xmlOf(value) {
  if (Array.isArray(value)) return value.map((item) => `<member>${xmlOf(item)}</member>`).join("");
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([name, member]) => `<${name}>${xmlOf(member)}</${name}>`)
    .join("");
}

function formOf(value, name) {
  if (typeof value !== "object") return [`${name}=${encodeURIComponent(value)}`];
  return Object.entries(value).flatMap(([key, member]) =>
    formOf(member, Array.isArray(value) ? `${name}.member.${Number(key) + 1}` : name ? `${name}.${key}` : key),
  );
}

/** hclog writes fields in no fixed order, quotes some values, and puts one that spans lines in a block. */
export function withFields(message, fields, random) {
  const written = random.shuffled(Object.entries(fields)).map(([name, value]) => {
    const text = String(value);
    if (text.endsWith("\n")) return `\n  ${name}=\n  | ${text.trimEnd()}\n  `;
    return ` ${name}=${/^[\w.:/@-]+$/.test(text) ? text : `"${text.replaceAll('"', '\\"')}"`}`;
  });
  return `${message}:${written.join("")}`;
}

const METHODS = { Create: "POST", Read: "GET", Update: "PATCH", Delete: "DELETE" };

/** RPC-style, in JSON or in forms and XML, logged in the fields of aws-sdk-go-base. */
function* callByAction({ type, id }, verb, sent, returned, rpc, random) {
  const action = `${verb === "Read" ? "Describe" : verb}${pascal(type.noun)}`;
  const asked = spelt({ name: id, ...sent }, pascal);
  const answer = returned ? { [pascal(type.noun)]: spelt(returned, pascal) } : {};
  const isXml = type.noun.length % 2 === 0;
  const shared = {
    ...rpc,
    "@module": "nimbus",
    "@caller": "example.com/nimbus-sdk/logging/tf_logger.go:45",
    "aws.region": "north-1",
    "rpc.system": "aws-api",
    "rpc.service": "Nimbus",
    "rpc.method": action,
  };
  const entry = (message, fields) => ({ entry: withFields(message, { ...shared, ...fields }, random) });
  yield entry("setting endpoint", { "tf_aws.endpoint": "map[Headers:<nil> Properties:map[] URI:map[Host: Path:]]" });
  yield entry("HTTP Request Sent", {
    "http.method": "POST",
    "http.url": "https://nimbus.example.com/",
    "http.user_agent": "Terraform/1.9.8 (+https://www.terraform.io) terraform-provider-nimbus/5.1.0 os/linux lang/go",
    "http.request.header.authorization": "AWS4-HMAC-SHA256 SignedHeaders=content-type;host, Signature=*****",
    "http.request.header.amz_sdk_invocation_id": random.uuid(),
    "http.request.header.amz_sdk_request": "attempt=1; max=25",
    "http.request.header.content_type": isXml ? "application/x-www-form-urlencoded" : "application/x-amz-json-1.1",
    "http.request.body": `${isXml ? formOf({ Action: action, ...asked }, "").join("&") : JSON.stringify(asked)}\n`,
  });
  yield 20 + random.below(300);
  yield entry("HTTP Response Received", {
    "http.status_code": 200,
    "http.duration": random.below(300),
    "http.response.header.content_type": isXml ? "text/xml" : "application/x-amz-json-1.1",
    "http.response.header.x_amzn_requestid": random.uuid(),
    "http.response.body": `${isXml ? xmlOf({ [`${action}Response`]: { [`${action}Result`]: answer } }) : JSON.stringify(answer)}\n`,
  });
}

/** REST, dumped a line at a time with no ids, so that pairing and attribution must go by content. */
function* callWithDumps({ type, id }, verb, sent, returned, _rpc, random) {
  const collection = `/v1/projects/demo/${type.noun}s`;
  const dump = (kind, head, body) => ({
    title: `Atlas API ${kind} Details:`,
    lines: [
      `---[ ${kind.toUpperCase()} ]`.padEnd(53, "-"),
      ...head,
      "Content-Type: application/json",
      "",
      ...(body ? JSON.stringify(spelt(body, camel), null, 2) : "").split("\n"),
      "-".repeat(53),
    ],
  });
  const start = `${METHODS[verb]} ${collection}${verb === "Create" ? "" : `/${id}`}?alt=json HTTP/1.1`;
  yield dump(
    "Request",
    [start, "Host: atlas.example.com", "User-Agent: Terraform/1.9.8", "Accept-Encoding: gzip"],
    sent,
  );
  yield 20 + random.below(300);
  const object = returned && { ...returned, self_link: `https://atlas.example.com${collection}/${id}` };
  const head = ["Cache-Control: private", "Vary: Origin", `X-Trace: ${random.hex(32)}`];
  yield dump("Response", [`HTTP/2.0 ${object ? "200 OK" : "204 No Content"}`, ...head], object);
}

/** REST, through the plugin SDK's logging transport. */
function* callWithFields({ type, id }, verb, sent, returned, rpc, random) {
  const shared = { ...rpc, "@module": "forge", tf_http_trans_id: random.uuid(), "Content-Type": "application/json" };
  const entry = (message, fields) => ({ entry: withFields(message, { ...shared, ...fields }, random) });
  yield entry("Sending HTTP Request", {
    tf_http_op_type: "request",
    tf_http_req_method: METHODS[verb],
    tf_http_req_uri: `/api/${type.noun}s${verb === "Create" ? "" : `/${id}`}`,
    tf_http_req_version: "HTTP/1.1",
    tf_http_req_body: sent ? JSON.stringify(sent) : "",
    Host: "forge.example.com",
    Authorization: "Bearer made-up-0123456789abcdef",
  });
  yield 20 + random.below(300);
  yield entry("Received HTTP Response", {
    tf_http_op_type: "response",
    tf_http_res_status_code: returned ? 200 : 204,
    tf_http_res_version: "HTTP/2.0",
    tf_http_res_body: returned ? JSON.stringify(returned) : "",
    Etag: random.hex(32),
  });
}

/** `legacy`: Terraform warns, harmlessly, of each of its plans and results. */
export const PROVIDERS = [
  { name: "nimbus", call: callByAction, legacy: true },
  { name: "atlas", call: callWithDumps, legacy: true },
  { name: "forge", call: callWithFields, legacy: false },
];
