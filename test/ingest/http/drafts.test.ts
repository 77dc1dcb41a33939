import { test } from "uvu";
import * as assert from "uvu/assert";
import { scanText } from "../../support/scan.js";
import { URL } from "../dialects/formats.js";
import { framed, PLUGIN, TIME, trafficOf } from "../framing/framings.js";

const head = (code) => [
  `OpenStack Response Code: ${code}`,
  "OpenStack Response Headers:\nContent-Type: application/json",
];
const get = (name) => `OpenStack Request URL: GET ${URL}/${name}`;

test("bodies logged out of order are matched to responses by status", () => {
  const bodies = ['OpenStack Response Body: {"error":"gone"}', 'OpenStack Response Body: {"id":"a"}'];
  const traffic = trafficOf(framed([get("a"), get("b"), ...head(200), ...head(404), ...bodies]));
  assert.equal(traffic.slice(2), ['404 {"error":"gone"}', '200 {"id":"a"}']);
});

test("a response whose body never arrives is emitted without it, and does not take a later body", () => {
  const later = "2025-01-01T00:00:01.000Z [DEBUG] acme_widget.a: applying the planned Create change";
  const log = [framed([get("a"), ...head(200)]), later, framed(['OpenStack Response Body: {"id":"b"}'])].join("\n");
  assert.equal(trafficOf(log), ["GET /widgets/a", "200 (unlogged)"]);
});

test("huaweicloud's id pairs calls, unless its counter is 0", async () => {
  const log = (one, other, answer) =>
    framed([
      `[${one}] API Request URL: GET ${URL}/a`,
      `[${other}] API Request URL: GET ${URL}/b`,
      `[${answer}] API Response Code: 204`,
    ]);
  const pairings = async (text) => (await scanText(text)).exchanges.map(({ pairing }) => pairing);
  assert.equal(await pairings(log("17-1", "17-2", "17-2")), [null, "id"]);
  assert.not.ok((await pairings(log("17-0", "18-0", "18-0"))).includes("id"));
});

test("the id of the Configure RPC is not used to pair later calls", async () => {
  const entry = (message) => `${PLUGIN}: ${message}: tf_req_id=r1 tf_rpc=Configure timestamp=${TIME}`;
  const messages = [`Fastly --> GET ${URL}/a`, `Fastly --> GET ${URL}/b`, "Fastly <-- 200 OK", "Fastly <-- 200 OK"];
  const { exchanges } = await scanText(messages.map(entry).join("\n"));
  assert.equal(
    exchanges.map(({ status, pairing }) => [status, pairing === "id"]),
    [
      [200, false],
      [200, false],
    ],
  );
});

test.run();
