import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";
import { bannered, REQUEST, RESPONSE, URL } from "../dialects/formats.js";
import { eventsOf, framed, PLUGIN, trafficOf } from "../framing/framings.js";

test("a chunked body is joined correctly when a chunk ends inside a token", async () => {
  const log = new Log().request("GET", "/a");
  log.plugin(
    "---[ RESPONSE ]---",
    "HTTP/1.1 200 OK",
    "Transfer-Encoding: chunked",
    "",
    "7",
    '{"a":"x',
    "3",
    'y"}',
    "0",
    "",
    "-".repeat(53),
  );
  assert.is((await scanText(log.text)).exchanges[0].response_body, '{"a":"xy"}');
});

test("a body that the headers announce and the log lacks is unlogged, not empty", async () => {
  const log = new Log().plugin("---[ REQUEST ]---", "PUT /a HTTP/1.1", "Content-Length: 78", "", "", "-".repeat(53));
  assert.is((await scanText(log.text)).exchanges[0].request_body_state, "unlogged");
});

test("the AWS SDK v2's dumps, which have no separator lines, are read", async () => {
  const log = new Log().plugin(
    "[DEBUG] [aws-sdk-go-v2] Request",
    "POST / HTTP/1.1",
    "Host: a",
    "",
    "Action=MakeThing&Name=a",
  );
  log.plugin(
    "[DEBUG] [aws-sdk-go-v2] Response",
    "HTTP/1.1 200 OK",
    "",
    "<MakeThingResponse/>",
    "[INFO] something else",
  );
  const [{ action, status, response_body: body }] = (await scanText(log.text)).exchanges;
  assert.equal([action, status, body], ["MakeThing", 200, "<MakeThingResponse/>"]);
});

test("a message keeps its HTTP version and reason phrase", () => {
  const [{ request }, { response }] = eventsOf(framed([REQUEST, RESPONSE]));
  assert.equal([request.version, response.version, response.statusText], ["HTTP/1.1", "HTTP/1.1", "Created"]);
});

test("a form body ends at the end of its line when the dump has no closing line", () => {
  const log = ["PUT /a HTTP/1.1", "", "name=a&size=1", "<<<< RESULT:", "HTTP/1.1 204 No Content", ""];
  assert.equal(trafficOf(log.map((line) => `${PLUGIN}: ${line}`).join("\n")), ["PUT /a name=a&size=1", "204"]);
});

test("a fragment of another entry is not added to a body whose closing line is missing", () => {
  const log = `${PLUGIN}: API Response Details:\n---[ RESPONSE ]---\nHTTP/1.1 200 OK\n\n{\n "a": 1\n}\n\n268-0500`;
  assert.equal(trafficOf(log), ['200 {"a":1}']);
});

test("a request whose start line is missing keeps its headers", () => {
  const [{ request }] = eventsOf(framed([bannered("API Request Details:", "REQUEST", "\nHost: a\n\n{}")]));
  assert.equal([request.method, request.headers, request.body.text], ["", [["Host", "a"]], "{}"]);
});

test("a title without a dump is not read as a message", () => {
  assert.equal(trafficOf(framed(["Widget Request Details:", `AzureRM Response for ${URL}: `])), []);
});

test("a body replaced by a redaction placeholder counts as not logged", () => {
  const dump = "HTTP/2.0 200 OK\nServer: acme\n[BODY REDACTED: Due to sensitive values present]";
  assert.equal(trafficOf(framed([bannered("TFE API Response Details:", "RESPONSE", dump)])), ["200 (unlogged)"]);
});

test.run();
