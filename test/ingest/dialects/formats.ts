export const SENT = '{"name":"a b","size":1}';
export const RETURNED = '{"id":"w1","size":2}';
export const URL = "https://api.example.test/widgets";
export const CALL = [`POST /widgets ${SENT}`, `201 ${RETURNED}`];

export const indented = (json) => JSON.stringify(JSON.parse(json), null, 2);
const marked = (mark, text) => text.replace(/^/gm, `${mark} `);
const REQUEST_HEAD = "POST /widgets HTTP/1.1\nHost: api.example.test\nContent-Type: application/json\n\n";
const RESPONSE_HEAD = "HTTP/1.1 201 Created\nContent-Type: application/json\n\n";
export const REQUEST = REQUEST_HEAD + SENT;
export const RESPONSE = RESPONSE_HEAD + RETURNED;
const RULE = "-".repeat(53);
export const bannered = (title, kind, dump) => `${title}\n---[ ${kind} ]------------\n${dump}\n${RULE}`;
export const dcl = (kind, id, dump) =>
  `[DCL INFO] [RequestID:a1] Google API ${kind}: (id ${id})\n-----------[${kind.toUpperCase()}]----------\n${dump}\n-------[END ${kind.toUpperCase()}]--------`;

export function azureNativeDump(kind, call, dump) {
  const rule = "=".repeat(51);
  const header = "I0101 00:00:00.000000    4410 client.go:412]";
  return `${header} HTTP ${kind} Begin ${call} ${rule}\n${dump}\n${rule} HTTP ${kind} End ${call.replace("[", "")}`;
}

export function azcoreCall(withBodies) {
  const rule = `   ${"-".repeat(80)}\n`;
  const asked = `   POST ${URL}\n   Authorization: REDACTED\n   Content-Type: application/json\n`;
  const body = (text) => (withBodies ? `${rule}${text}\n${rule}` : "");
  return [
    `Jan  1 00:00:00.000000 Request: ==> OUTGOING REQUEST (Try=1)\n${asked}${body(SENT)}`,
    `Jan  1 00:00:00.000000 Response: ==> REQUEST/RESPONSE (Try=1/2ms, OpTime=2ms) -- RESPONSE RECEIVED\n${asked}${rule}   RESPONSE Status: 201 Created\n   Content-Type: application/json\n${body(RETURNED)}`,
  ];
}

/**
 * One sample call per format: the dialects that read it, the provider's messages, and the expected traffic (`read`) if
 * that differs from `CALL`.
 */
export const FORMATS = {
  "tf_http fields": {
    dialects: ["sdk-fields"],
    messages: [
      ["Sending HTTP Request", { tf_http_req_method: "POST", tf_http_req_uri: "/widgets", tf_http_req_body: SENT }],
      ["Received HTTP Response", { tf_http_res_status_code: "201", tf_http_res_body: RETURNED }],
    ],
  },
  aws: {
    dialects: ["aws-fields"],
    messages: [
      ["HTTP Request Sent", { "http.method": "POST", "http.url": URL, "http.request.body": SENT }],
      ["HTTP Response Received", { "http.status_code": "201", "http.response.body": RETURNED }],
    ],
  },
  google: {
    dialects: ["sdk-banner"],
    messages: [
      bannered("Google API Request Details:", "REQUEST", REQUEST_HEAD + indented(SENT)),
      bannered("Google API Response Details:", "RESPONSE", RESPONSE_HEAD + indented(RETURNED)),
    ],
  },
  "the AWS SDK v1": {
    dialects: ["aws-dumps"],
    messages: [
      bannered("[aws-sdk-go] DEBUG: Request acme/MakeWidget Details:", "REQUEST POST-SIGN", REQUEST),
      bannered("[aws-sdk-go] DEBUG: Response acme/MakeWidget Details:", "RESPONSE", RESPONSE_HEAD),
      `[aws-sdk-go] ${RETURNED}`,
    ],
    read: [`POST MakeWidget ${SENT}`, CALL[1]],
  },
  "the AWS SDK v2": {
    dialects: ["aws-dumps"],
    messages: [`[aws-sdk-go-v2] Request\n${REQUEST}`, `[aws-sdk-go-v2] Response\n${RESPONSE}`],
  },
  azurerm: {
    dialects: ["azurerm"],
    messages: [`AzureRM Request: \n${REQUEST}\n`, `AzureRM Response for ${URL}: \n${RESPONSE}\n`],
  },
  azuread: {
    dialects: ["azuread"],
    messages: [
      `==== Begin AzureAD Request ====\nRequest ID: id-1\n\n${REQUEST}\n==== End AzureAD Request ====`,
      `==== Begin AzureAD Response ====\nPOST ${URL}\nRequest ID: id-1\n\n${RESPONSE}\n==== End AzureAD Response ====`,
    ],
  },
  "google's DCL": {
    dialects: ["google-dcl"],
    messages: [dcl("Request", "x1", REQUEST), dcl("Response", "x1", RESPONSE)],
  },
  scaleway: {
    dialects: ["scaleway"],
    messages: [
      `\n---------- Scaleway SDK REQUEST 1 (9f3a) : ----------\n${REQUEST}\n${RULE}`,
      `\n---------- Scaleway SDK RESPONSE 1 (9f3a) : ----------\n${RESPONSE}\n${RULE}`,
    ],
  },
  oci: { dialects: ["oci"], messages: [`Dump Request ${REQUEST}`, `Dump Response ${RESPONSE}`] },
  datadog: { dialects: ["bare-dump"], messages: [`\n${REQUEST}`, `\n${RESPONSE}`] },
  hcloud: { dialects: ["bare-dump"], messages: [`--- Request:\n${REQUEST}\n\n`, `--- Response:\n${RESPONSE}\n\n`] },
  "go-openapi": { dialects: ["bare-dump"], messages: [`${REQUEST}\n`, `${RESPONSE}\n`] },
  "cloudflare 5": {
    dialects: ["bare-dump"],
    messages: [
      `\nPOST /widgets HTTP/1.1\n> accept: application/json\n>\n\n${SENT}\n\n`,
      `\n< HTTP/2.0 201 Created\n< content-type: application/json\n<\n\n${RETURNED}\n\n`,
    ],
  },
  elasticsearch: {
    dialects: ["elasticsearch"],
    messages: [
      `elasticsearch request [POST ${URL}] executed. Took 12ms. <nil>`,
      `elasticsearch request [POST ${URL}] dump:\n${REQUEST}`,
      bannered(`elasticsearch API Response for [POST ${URL}] Details:`, "RESPONSE", RESPONSE),
    ],
  },
  databricks: {
    dialects: ["databricks"],
    messages: [
      `POST /widgets\n${marked(">", indented(SENT))}\n< HTTP/2.0 201 Created\n${marked("<", indented(RETURNED))}`,
    ],
  },
  azapi: {
    dialects: ["azapi"],
    messages: [
      `Live traffic: ${JSON.stringify({
        request: { headers: { Accept: "*/*" }, method: "POST", url: URL, body: SENT },
        response: { statusCode: 201, headers: {}, body: RETURNED },
      })}`,
    ],
  },
  tencentcloud: {
    dialects: ["tencentcloud"],
    messages: [
      `######[DEBUG]tencentcloud-sdk-go: [MakeWidget], request: ${SENT}, (host [api.example.test], region:[r1]); response:${RETURNED},cost 81ms`,
    ],
    read: [`POST MakeWidget ${SENT}`, `200 ${RETURNED}`],
  },
  alicloud: {
    dialects: ["alicloud"],
    messages: [
      `\n*************** MakeWidget Response *************** \n${RETURNED}Domain:, Version:, ActionName:, Method:, Product:, Region:\n\n***************  Request ***************\n${JSON.stringify(SENT)}\n\n[DEBUG TRACE]:\nwidget.go:12\n${"*".repeat(30)}\n`,
    ],
    read: [`POST MakeWidget ${SENT}`, `200 ${RETURNED}`],
  },
  "azure-native": {
    dialects: ["azure-native"],
    messages: [
      azureNativeDump("Request", `POST ${URL}`, REQUEST),
      azureNativeDump("Response", `POST [${URL}`, RESPONSE),
    ],
  },
  resty: {
    dialects: ["resty"],
    messages: [
      `DEBUG RESTY \n${"=".repeat(78)}\n~~~ REQUEST ~~~\nPOST  /widgets  HTTP/1.1\nHOST   : api.example.test\nHEADERS:\n\tAccept: */*\nBODY   :\n${indented(SENT)}\n${"-".repeat(78)}\n~~~ RESPONSE ~~~\nSTATUS       : 201 Created\nPROTO        : HTTP/1.1\nHEADERS      :\n\tServer: acme\nBODY         :\n${indented(RETURNED)}\n${"=".repeat(78)}\n`,
    ],
  },
  openstack: {
    dialects: ["gophercloud"],
    messages: [
      `OpenStack Request URL: POST ${URL}`,
      "OpenStack Request Headers:\nContent-Type: application/json",
      `OpenStack Request Body: ${indented(SENT)}`,
      "OpenStack Response Code: 201",
      "OpenStack Response Headers:\nContent-Type: application/json",
      `OpenStack Response Body: ${indented(RETURNED)}`,
    ],
  },
  huaweicloud: {
    dialects: ["gophercloud"],
    messages: [
      `[1700-0] API Request URL: POST ${URL}\nAPI Request Headers:\nContent-Type: application/json`,
      `[1700-0] API Request Body: ${indented(SENT)}`,
      "[1799-0] API Response Code: 201\nAPI Response Headers:\nContent-Type: application/json",
      `[1799-0] API Response Body: ${indented(RETURNED)}`,
    ],
  },
  fastly: {
    dialects: ["fastly"],
    messages: [
      `Fastly --> POST ${URL}`,
      "Fastly Header: Fastly-Key: [REDACTED]",
      "Fastly Body: name=a&size=1",
      "Fastly <-- 201 Created",
      "Fastly Response Header: Content-Type: application/json",
    ],
    read: ["POST /widgets name=a&size=1", "201 (unlogged)"],
  },
  azcore: {
    dialects: ["azcore"],
    messages: azcoreCall(true),
  },
  "azcore with no bodies": {
    dialects: ["azcore"],
    messages: azcoreCall(false),
    read: ["POST /widgets (unlogged)", "201 (unlogged)"],
  },
  keycloak: {
    dialects: ["keycloak"],
    messages: [
      ["Sending request", { body: SENT, method: "POST", path: "/widgets" }],
      ["Received response", { status: "201 Created", body: RETURNED }],
    ],
  },
  restapi: {
    dialects: ["restapi-requests", "restapi-dumps"],
    messages: [
      ["Sending request", { method: "POST", path: "/widgets", fullURI: URL, data: SENT }],
      `----- HTTP Request -----\n${REQUEST_HEAD}`,
      `----- HTTP Response -----\n${RESPONSE}`,
    ],
  },
  "go-retryablehttp": {
    dialects: ["retryablehttp"],
    messages: [`POST ${URL}`, `POST ${URL} (status: 429): retrying in 1s (4 left)`],
    read: ["POST /widgets (unlogged)", "429 (unlogged)", "POST /widgets (unlogged)"],
  },
};
