import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log, planJson } from "../../../support/logs.js";
import { scanText } from "../../../support/scan.js";
import { eventsOf, FRAMINGS, framed, TIME, trafficOf } from "../../framing/framings.js";
import { bannered, CALL, FORMATS, indented, REQUEST, RESPONSE, RETURNED, SENT, URL } from "../formats.js";

function misread(messages, read, dialects = undefined) {
  return Object.keys(FRAMINGS)
    .map((framing) => [framing, trafficOf(framed([...messages, ...messages], framing), dialects)])
    .filter(([, traffic]) => traffic.join() !== [...read, ...read].join())
    .map(([framing, traffic]) => `${framing}: ${traffic.join(" | ")}`);
}

const WITHOUT_METHOD = ["tencentcloud", "alicloud"];
const EXPECTED_WITHOUT_DIALECT = {
  "the AWS SDK v1": CALL,
};

for (const [name, { messages, read = CALL }] of Object.entries(FORMATS)) {
  if (name === "go-retryablehttp") continue;
  if (WITHOUT_METHOD.includes(name)) {
    test(`with no dialect, ${name} is reported as unread`, () => {
      assert.match(trafficOf(framed(messages), []).join(), /^unread-traffic at \d+$/);
    });
  } else
    test(`with no dialect, ${name} is still read`, () =>
      assert.equal(misread(messages, EXPECTED_WITHOUT_DIALECT[name] ?? read, []), []));
}

const NO_BODIES = ["POST /widgets (unlogged)", "201 (unlogged)"];
const NO_STATUS = [CALL[0], `- ${RETURNED}`];
const linesOf = (json) => indented(json).split("\n");
const quoted = JSON.stringify;

/** Formats that no dialect knows, in the manner of small providers' clients. */
const UNLISTED = {
  "a sentence for each part": [
    [
      `Making POST request to ${URL}`,
      `Request body: ${SENT}`,
      "Response status: 201 Created",
      `Response body: ${RETURNED}`,
    ],
  ],
  "the body before the request": [[`Request payload: ${SENT}`, `Calling POST ${URL}`, `Got 201: ${RETURNED}`]],
  "the body before the status": [[`POST ${URL} ${SENT}`, `Response body: ${RETURNED}`, "Status code: 201"]],
  "the whole call on one line": [[`POST ${URL} ${SENT} -> 201 ${RETURNED} (12ms)`]],
  "one line with labels": [[`api call method=POST url=${URL} request=${SENT} status=201 response=${RETURNED}`]],
  "Go's quoting": [[`request: POST ${URL} body=${quoted(SENT)}`, `response: code=201 body=${quoted(RETURNED)}`]],
  arrows: [[`--> POST ${URL}\n${indented(SENT)}`, `<-- 201 ${URL} (12ms)\n${indented(RETURNED)}`]],
  "a line for each label": [
    [
      `API request\nMethod: POST\nURL: ${URL}\nBody:\n${indented(SENT)}`,
      `API response\nStatus: 201\nBody:\n${indented(RETURNED)}`,
    ],
  ],
  "an entry for each label": [
    [
      `Request URL: ${URL}`,
      "Request Method: POST",
      "Request Body:",
      SENT,
      "Response Code: 201",
      "Response Body:",
      RETURNED,
    ],
  ],
  "one entry with fields for each message": [
    [
      ["Acme call", { verb: "post", endpoint: "/widgets", payload: SENT }],
      ["Acme answer", { http_status: "201", payload: RETURNED }],
    ],
  ],
  "the whole call in one entry's fields": [
    [["call done", { response_body: RETURNED, status_code: "201", request_body: SENT, url: URL, method: "POST" }]],
  ],
  "dumps in fields": [
    [
      ["wire", { request: REQUEST }],
      ["wire", { response: RESPONSE }],
    ],
    CALL,
    /each line|unexpected/,
  ],
  "a JSON logger": [
    [
      quoted({ level: "debug", msg: "request", method: "POST", url: URL, body: JSON.parse(SENT) }),
      quoted({ level: "debug", msg: "response", status: 201, body: JSON.parse(RETURNED) }),
    ],
  ],
  "a response that repeats its request": [
    [`HTTP request POST ${URL}: ${SENT}`, `HTTP response for POST ${URL}: 201 ${RETURNED}`],
  ],
  "a call that is mentioned by every layer": [
    [
      `Preparing POST /widgets`,
      `Sending POST ${URL} with body ${SENT}`,
      "HTTP 201",
      `Read response of POST ${URL} ${RETURNED}`,
      `Finished POST ${URL} status 201`,
    ],
  ],
  "a path without its slash": [
    [`POST widgets/ data: ${SENT}`, `status: 201, data: ${RETURNED}`],
    [`POST /widgets/ ${SENT}`, CALL[1]],
  ],
  "Go struct notation": [
    [
      `req &{POST ${URL} HTTP/1.1 1 1 map[Accept:[*/*]] {0xc0001} 0x7a 23 [] false}`,
      "resp &{201 Created 201 HTTP/1.1 1 1 map[] 0xc0002 20 [] false}",
    ],
    NO_BODIES,
  ],
  "access log lines": [[`"POST /widgets HTTP/1.1" 201 12ms`], NO_BODIES],
  "XML bodies": [
    [
      `POST ${URL}`,
      "Request data: <widget><size>1</size></widget>",
      "Response status 201 Created",
      "Response text: [20]\n<widget><id>w1</id></widget>",
    ],
    ["POST /widgets <widget><size>1</size></widget>", "201 <widget><id>w1</id></widget>"],
  ],
  "a truncated body": [
    [`POST ${URL} body: {"name":"a b","si...`, `201 Created ${RETURNED}`],
    ["POST /widgets (truncated)", CALL[1]],
    /no time|unexpected/,
  ],
  "only the requests in a known dialect": [
    [`API Request URL: POST ${URL}`, `API Request Body: ${SENT}`, "Status: 201", `Reply: ${RETURNED}`],
  ],
  "only the responses in a known dialect": [
    [
      `API Request: POST ${URL}`,
      `API Request Body: ${SENT}`,
      "API Response Code: 201",
      `API Response Body: ${RETURNED}`,
    ],
  ],
  "dumps that start on the title line": [[`Request: ${REQUEST}`, `Response: ${RESPONSE}`]],
  "a dump of the response alone": [[`POST ${URL} ${SENT}`, `Response:\n${RESPONSE}`]],
  "a struct as JSON": [
    [
      `HTTP Request: ${indented(quoted({ ID: "1", Url: URL, Method: "POST", Headers: {}, Body: SENT }))}`,
      `HTTP Response: ${indented(quoted({ ID: "1", Url: URL, Method: "POST", StatusCode: 201, Body: RETURNED }))}`,
    ],
  ],
  "both bodies logged after the call ends": [
    [`POST ${URL} (201 Created)`, `request body: ${SENT}`, `response body: ${RETURNED}`],
  ],
  "a curl command": [
    [`curl -X 'POST' -d '${SENT}' -H 'Accept: */*' -H 'User-Agent: acme' '${URL}'`, `HTTP 201 ${RETURNED}`],
  ],
  "Unicode arrows instead of labels": [[`→ POST api.example.test:443/widgets ${SENT}`, `← 201 ${RETURNED}`]],
  "the method and status in brackets": [[`[POST] ${URL} ${SENT}`, `[201] ${RETURNED}`]],
  "the URL before the method": [[`${URL} POST ${SENT}`, `Response(201): ${RETURNED}`]],
  "numbered calls": [[`acme-client: request 17: post ${URL} ${SENT}`, `acme-client: response 17: 201 ${RETURNED}`]],
  "a Go struct printed with field names": [
    [`Request: {Method:POST URL:${URL} Body:${SENT}}`, `Response: {StatusCode:201 Body:${RETURNED}}`],
  ],
  "a body field whose side is given by the message text": [
    [["API request", { method: "POST", url: URL, body: SENT }], ["API response", { body: RETURNED }], "status 201"],
  ],
  "single quotes": [
    [`Request: method='POST', url='${URL}', body='${SENT}'`, `Response: status_code='201', body='${RETURNED}'`],
  ],
  "a response with no status": [[`POST ${URL} ${SENT}`, `Response: ${RETURNED}`], NO_STATUS],
  "a body in a second pair of braces": [
    [`HTTP Request: POST, ${URL}, {${SENT}}`, `HTTP Response: ${RETURNED}`],
    NO_STATUS,
  ],
  "the request body labelled Parameters": [
    [`Request URL:  POST ${URL}`, `Parameters:  ${SENT}`, `Response:  ${RETURNED}`],
    NO_STATUS,
  ],
  "a label before a body with no status": [[`POST ${URL} ${SENT}`, "Response body:", RETURNED], NO_STATUS],
  "an entry for each line of a body": [
    ["REQUEST -----", `POST ${URL}`, "-----", ...linesOf(SENT), "RESPONSE 201 -----", ...linesOf(RETURNED), "-----"],
  ],
  "a base URL, a path and a payload": [
    [`Sending POST request to endpoint: ${URL} with payload: ${SENT}`, `Received response: ${RETURNED}`],
    NO_STATUS,
  ],
  "logrus fields": [
    [
      `level=debug msg="doing request" method=POST url="${URL}" body=${quoted(SENT)}`,
      `level=debug msg="got response" status="201 Created" body=${quoted(RETURNED)}`,
    ],
  ],
  "zap's console encoder": [
    [
      `DEBUG\tclient/http.go:41\trequest\t${quoted({ method: "POST", url: URL, body: SENT })}`,
      `DEBUG\tclient/http.go:58\tresponse\t${quoted({ status: 201, body: RETURNED })}`,
    ],
  ],
  "klog at level 8": [
    [
      `I0101 00:00:00.000000 7 request.go:1212] Request Body: ${SENT}`,
      `I0101 00:00:00.000000 7 round_trippers.go:463] POST ${URL}`,
      "I0101 00:00:00.000000 7 round_trippers.go:469] Request Headers:",
      "I0101 00:00:00.000000 7 round_trippers.go:473]     Accept: application/json",
      "I0101 00:00:00.000000 7 round_trippers.go:574] Response Status: 201 Created in 12 milliseconds",
      `I0101 00:00:00.000000 7 request.go:1212] Response Body: ${RETURNED}`,
    ],
  ],
  "the method and URL repeated before the response body": [
    [
      `Begin Injection`,
      `HTTP request POST ${URL}`,
      `HTTP request body: ${SENT}`,
      `HTTP response unique string POST ${URL} ${RETURNED}`,
    ],
    NO_STATUS,
  ],
  "a label with words after it": [
    [`POST ${URL}`, `Body of the request is ${SENT}`, `Response from server (status 201) is ${RETURNED}`],
  ],
  "a response that names its sender": [
    [`API call: POST ${URL}`, `JSON sent: ${SENT}`, `Response from Acme: ${RETURNED}`],
    NO_STATUS,
  ],
};
for (const [name, [messages, read = CALL, except = /^$/]] of Object.entries(UNLISTED)) {
  test(`reads an unknown format with ${name}`, () =>
    assert.equal(
      misread(messages, read).filter((line) => !except.test(line.split(":")[0])),
      [],
    ));
}

const HARMLESS = [
  "Waiting for state to become: [READY]",
  `Creating widget with options ${SENT}`,
  `Error creating widget: POST ${URL}: 400 Bad Request`,
  `[ERROR] POST ${URL}: 500 oops`,
  "Executing: DELETE FROM widgets WHERE size = 200",
  "get /etc/acme/config returned 200 bytes",
  `Using endpoint ${URL}`,
  "Read 404 items, status: READY",
  "GET https://registry.terraform.io/v1/providers/acme/acme/versions",
  `Monitor: {"name":"ping","interval":30,"regions":["a"],"method":"GET","url":"${URL}"}`,
];
for (const message of HARMLESS)
  test(`finds no HTTP traffic in: ${message}`, () => assert.equal(trafficOf(framed([message])), []));

test("Terraform core's own requests are not read as provider traffic", () => {
  assert.equal(trafficOf(`${TIME} [INFO]  Terraform version: 1.9.8\n${TIME} [DEBUG] POST ${URL}`), []);
});

test("a read is unsure if no write or status is logged, since other calls may be missing", () => {
  assert.equal(trafficOf(framed([`GET ${URL}`])), ["?GET /widgets"]);
  assert.equal(trafficOf(framed([`GET ${URL}`, "200 OK"])), ["GET /widgets", "200 (unlogged)"]);
});

test("a method and URL not labelled as a request are unsure, since they may be resource settings", () => {
  const fields = { method: "POST", url: URL };
  assert.equal(trafficOf(framed([["Creating webhook", fields]])), ["?POST /widgets (unlogged)"]);
  assert.equal(trafficOf(framed([["API request", fields]])), ["POST /widgets (unlogged)"]);
});

test("a body that could belong to either of two requests makes both unsure", () => {
  const log = framed([`PUT ${URL}/a`, `PUT ${URL}/b`, 'Request body: {"n":1}', 'Request body: {"n":2}']);
  assert.equal(trafficOf(log), ['?PUT /widgets/a {"n":1}', '?PUT /widgets/b {"n":2}']);
});

test("an id keeps the entries of overlapping calls apart", async () => {
  const messages = [
    `[7] PUT ${URL}/a`,
    `[8] PUT ${URL}/b`,
    '[8] body: {"n":2}',
    '[7] body: {"n":1}',
    "[8] status 403",
    "[7] status 200",
  ];
  const { exchanges } = await scanText(framed(messages));
  assert.equal(
    exchanges.map(({ path, request_body: body, status, pairing }) => [path, body, status, pairing]),
    [
      ["/widgets/a", '{"n":1}', 200, "id"],
      ["/widgets/b", '{"n":2}', 403, "id"],
    ],
  );
});

test("an id that overlapping calls share leaves their responses unsure", () => {
  const log = framed([`[7] PUT ${URL}/a {}`, `[7] PUT ${URL}/b {}`, "[7] status 403", "[7] status 200"]);
  assert.equal(trafficOf(log).slice(2), ["?403 (unlogged)", "?200 (unlogged)"]);
});

test("a mention of a call that a dialect then logs is not listed as a second call", () => {
  const dumps = [
    bannered("Acme API Request Details:", "REQUEST", REQUEST),
    bannered("Acme API Response Details:", "RESPONSE", RESPONSE),
  ];
  const log = framed([
    "POST https://login.example.test/oauth2/token",
    `performing request: method=POST url=${URL}`,
    ...dumps,
    `POST ${URL}`,
  ]);
  assert.equal(trafficOf(log), CALL);
});

test("traffic that cannot be read gets one note, with its first line", () => {
  const struct = 'request &http.Request{Method:"POST", URL:(*url.URL)(0xc000208680)}';
  const [{ note }, ...others] = eventsOf(framed(["starting", struct, struct]));
  assert.equal([note.code, note.line, others], ["unread-traffic", 2, []]);
  assert.match(note.message, /^2 entries from acme look like HTTP traffic.* send a sample/);
});

/** For each response, whether it is reliable (not marked `unsure`). */
const reliabilityOf = (...messages) =>
  eventsOf(framed(messages)).flatMap(({ response }) => (response ? !response.unsure : []));
const PUT = `PUT ${URL}/a ${SENT}`;

test("a body without a status is reliable only if it is a complete, error-free response to the only open call", () => {
  assert.equal(reliabilityOf(PUT, 'Response: {"size":2,"errors":[],"is_default":true}'), [true]);
  for (const response of [
    'Response: {"error":"too big","size":2}',
    'Response: {"response":{"errorCode":"E1","size":2},"version":"1"}',
    'Response: {"success":false,"size":2}',
    'Response: {"status":422,"size":2}',
    'Response: {"size":2,"na',
    `Result: ${RETURNED}`,
    `Parsed response: ${RETURNED}`,
  ])
    assert.equal(reliabilityOf(PUT, response), [false], response);
});

test("a response with neither status nor body ends its call", () => {
  const response = `Response: ${RETURNED}`;
  assert.equal(reliabilityOf(PUT, response, `DELETE ${URL}/a`, "Response: ", PUT, response), [true, false, true]);
});

test("bodies with no status stay unsure while calls overlap", () => {
  const response = `Response: ${RETURNED}`;
  assert.equal(reliabilityOf(PUT, `PUT ${URL}/b {}`, response, `PUT ${URL}/c {}`, response, response), [
    false,
    false,
    false,
  ]);
});

test("a body with no status is unsure where the provider logs statuses, or logs responses twice", () => {
  const response = `Response: ${RETURNED}`;
  assert.equal(reliabilityOf(PUT, "200 OK {}", `PUT ${URL}/b {}`, response), [true, false]);
  assert.is(reliabilityOf(PUT, response, `Widget response: ${RETURNED}`, `PUT ${URL}/b {}`, response).at(-1), false);
});

test("a request line under a response title starts a new call only if no matching call is open", () => {
  const call = [`GET ${URL}`, "== RESPONSE ==", `GET ${URL}`, "Status: 200"];
  assert.equal(trafficOf(framed(call)), ["GET /widgets", "200 (unlogged)"]);
  assert.is(trafficOf(framed([`GET ${URL}/a`, ...call.slice(1)])).filter((line) => line.includes("GET")).length, 2);
});

test("a body whose lines are interleaved with another body's counts as not logged", () => {
  const lines = ["{", '  "rules": [', "{", '  "size": 2', "}", "  ]", "}"];
  const log = framed([`PUT ${URL}/a`, ...lines, "200 OK", `PUT ${URL}/b`, ...linesOf(SENT)]);
  const requests = trafficOf(log).filter((line) => line.includes("PUT"));
  assert.equal(requests, ["PUT /widgets/a (unlogged)", `PUT /widgets/b ${SENT}`]);
});

async function causesOf(...messages) {
  const log = new Log()
    .begin()
    .apply()
    .plugin(...messages)
    .end();
  const plan = planJson({ before: { id: "w1", name: "w1", size: 100 }, after: { id: "w1", name: "w1", size: 700 } });
  return (await scanText(log.text, { planJson: plan })).findings.map(({ cause }) => cause);
}
const READ_BACK = [`Calling GET ${URL}/w1`, 'Got 200: {"name":"w1","size":512}'];

test("a value is followed through a format that no dialect knows", async () => {
  const write = [`Calling PUT ${URL}/w1`, 'Request body: {"name":"w1","size":700}', "Got 204"];
  assert.equal(await causesOf(...write, ...READ_BACK), ["api-changed"]);
});

test("a value is followed through a format with no status", async () => {
  const write = [`PUT ${URL}/w1 {"name":"w1","size":700}`, "Response: {}", `GET ${URL}/w1`];
  assert.equal(await causesOf(...write, 'Response: {"name":"w1","size":512}'), ["api-changed"]);
  assert.equal(await causesOf(...write, 'Response: {"name":"w1","size":512,"error":"stale"}'), []);
});

test("a body that was not understood does not produce a not-sent finding", async () => {
  const write = [`Calling PUT ${URL}/w1`, "Request body: map[name:w1 size:700]", "Got 204"];
  assert.not.ok((await causesOf(...write, ...READ_BACK)).includes("not-sent"));
});

test.run();
