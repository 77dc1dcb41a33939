import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseBody } from "../src/ingest/body/document.js";
import { fieldParser } from "../src/ingest/hclog/fields.js";
import { stringify } from "../src/model/value.js";
import { Log, planJson } from "./support/logs.js";
import { scanText } from "./support/scan.js";

const FIELDS = [
  ["raw quotes, as up to Terraform 1.5", 'body="<a x="1" y="2"/>\n" tf_rpc=Read', '<a x="1" y="2"/>\n'],
  ["a raw value with no space", 'body={"a":"b"} tf_rpc=Read', '{"a":"b"}'],
  [
    "escaped quotes beside JSON's own",
    String.raw`body="{\"a\":\"say \\"hi\\"\n\"}" tf_rpc=Read`,
    String.raw`{"a":"say \"hi\"\n"}`,
  ],
  ["a block", 'x=1\n  body=\n  | {\\r\n  | \\t"a": 1}\n   tf_rpc=Read', '{\n  "a": 1}'],
  ["an empty value", "body= tf_rpc=Read", ""],
];
for (const [name, text, body] of FIELDS) {
  test(`hclog fields: ${name}`, () => {
    const fields = fieldParser()(text);
    assert.equal([fields.get("body"), fields.get("tf_rpc")], [body, "Read"]);
  });
}

const BODIES = [
  ["JSON that is cut off", '{"a": 1,\n"b": [2, {"c": "cu', '{"a":1,"b":[2,{}]}', false],
  ["a big integer", '{"id": 12345678901234567890}', '{"id":12345678901234567890}', true],
  [
    "a form",
    "A.member.1.B=x+y&A.member.2.B=%26&__proto__.c=1",
    '{"A":[{"B":"x y"},{"B":"&"}],"__proto__":{"c":"1"}}',
    true,
  ],
  [
    "XML",
    "<R><set><item><id>012</id></item></set><m>a</m><m>&#34;</m><__proto__>p</__proto__></R>",
    '{"set":[{"id":"012"}],"m":["a","\\""],"__proto__":"p"}',
    true,
  ],
  ["XML that is cut off", "<R><a>1</a><b>2", '{"a":"1"}', false],
];
for (const [name, text, json, complete] of BODIES) {
  test(`body: ${name}`, () => {
    const document = parseBody({ text, state: "whole" });
    assert.equal([stringify(document.json), document.complete, {}.c], [json, complete, undefined]);
  });
}

test("a chunk boundary inside a token is closed up", async () => {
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

test("a plugin's message that was split at 64 KiB is joined, across other entries", async () => {
  const body = JSON.stringify({ filler: "x".repeat(150_000) });
  const record = JSON.stringify({
    "@level": "debug",
    "@message": "Sending HTTP Request",
    tf_http_req_method: "PUT",
    tf_http_req_uri: "/big",
    tf_http_req_body: body,
  });
  const log = new Log();
  for (let at = 0; at < record.length; at += 65_536)
    log.plugin(record.slice(at, at + 65_536)).entry("DEBUG", "something of core's");
  const { exchanges } = await scanText(log.text);
  assert.equal(
    exchanges.map(({ path, request_body: text }) => [path, text === body]),
    [["/big", true]],
  );
});

test("the AWS SDK v2's dumps, which have no rules, are read", async () => {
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

const owners = ({ exchanges }) => exchanges.map(({ address }) => address);
const parallel = (...keys) =>
  keys.reduce((log, key) => log.apply(`acme_widget.w["${key}"]`, "Create"), new Log().begin());

test("responses that overtake each other are paired by what they name", async () => {
  const log = new Log().request("GET", "/w/a-1").request("GET", "/w/a-10").request("GET", "/w/b");
  log.response(404, { message: "Not Found" }).response(200, { name: "a-10" }).response(200, { name: "a-1" });
  assert.equal(
    (await scanText(log.text)).exchanges.map(({ status, pairing }) => [status, pairing]),
    [
      [200, "content"],
      [200, "content"],
      [404, "elimination"],
    ],
  );
});

test("responses that name nothing are marked as guesses", async () => {
  const log = new Log()
    .request("GET", "/w/a")
    .request("GET", "/w/b")
    .response(200, { size: 1 })
    .response(200, { size: 2 });
  assert.equal(
    (await scanText(log.text)).exchanges.map(({ pairing }) => pairing),
    ["guessed", "guessed"],
  );
});

test("a request goes to the resource whose planned name it holds whole", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "n-10" })
    .request("POST", "/widgets", { name: "n-1" });
  const plan = planJson(
    { address: 'acme_widget.w["x"]', after: { name: "n-1" } },
    { address: 'acme_widget.w["y"]', after: { name: "n-10" } },
  );
  assert.equal(owners(await scanText(log.end().text, { planJson: plan })), [
    'acme_widget.w["y"]',
    'acme_widget.w["x"]',
  ]);
});

test("without a plan, the longest key in the object's name decides", async () => {
  const log = parallel("web", "web-eu")
    .request("POST", "/widgets", { name: "hc-web-eu" })
    .request("POST", "/widgets", { name: "hc-web" });
  assert.equal(owners(await scanText(log.end().text)), ['acme_widget.w["web-eu"]', 'acme_widget.w["web"]']);
});

test("a request that fits two resources equally belongs to neither", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "first" })
    .request("POST", "/widgets", { name: "second" });
  assert.equal(
    owners(await scanText(log.end().text)),
    [undefined, undefined].map(() => null),
  );
});

test("a method of an object is that object's, and not an idle resource's of another type", async () => {
  const log = new Log().begin().apply("acme_gadget.idle", "Create").apply("acme_widget.main", "Create");
  log.request("POST", "/widgets", { name: "w1" }).response(200).request("POST", "/widgets/w1/setLabels", {});
  assert.equal(owners(await scanText(log.end().text)), ["acme_widget.main", "acme_widget.main"]);
});

test("a later warning's values pick the resource's requests out of its siblings'", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "first", size: 700 })
    .request("POST", "/widgets", { name: "second", size: 900 });
  log.response(201, { name: "second", size: 512 }).response(201, { name: "first", size: 700 });
  log.warn([".size: was cty.NumberIntVal(900), but now cty.NumberIntVal(512)"], 'acme_widget.w["x"]');
  const report = await scanText(log.end().text);
  assert.equal([owners(report)[1], report.findings[0].cause], ['acme_widget.w["x"]', "api-changed"]);
});

test.run();
