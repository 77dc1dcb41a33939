import { test } from "uvu";
import * as assert from "uvu/assert";
import { call, compared, get, logOf, outline, withHeaders } from "./runs.js";

const uuid = (digit) => `${digit}b9d6c1e-52f7-4a83-9c0d-7e1f2a3b4c5d`;
const outlineOf = (name, before, after, base = undefined) =>
  outline(...[before, after].map((value) => [withHeaders(value === undefined ? {} : { [name]: value }, base)]));

const SETTINGS = [
  ["X-Acme-Tier", "hot", "cold"],
  ["X-Acme-Tier", undefined, "cold"],
  ["X-Acme-Meta-Hash", "one", "two"],
  ["X-Expiry-Date", "2025-03-01", "2026-03-01"],
  ["X-Acme-Api-Version", "2022-11-28", "2024-06-01"],
  ["Content-Type", "application/json", "application/merge-patch+json"],
  ["Accept", "application/json; version=1", "application/json; version=2"],
  ["Cache-Control", "max-age=60", "no-store"],
  ["If-None-Match", "*", undefined],
];

for (const [name, before, after] of SETTINGS)
  test(`${name}: ${before} vs ${after} is a difference`, async () => {
    const [was, now] = [before, after].map((value) => JSON.stringify(value) ?? "-");
    assert.equal(await outlineOf(name, before, after), [`(header) ${name.toLowerCase()} ${was} ${now}`]);
  });

const OTHERS = [
  ["User-Agent", "acme/1", "acme/2"],
  ["Authorization", "Bearer made-up-1a2b3c", "Bearer made-up-4d5e6f"],
  ["acme-key", "abc", "xyz"],
  ["Cookie", "a=1", undefined],
  ["X-Request-Id", undefined, uuid(1)],
  ["Traceparent", "00-0af7651916cd43dd-01", "00-4bf92f3577b34da6-01"],
  ["Content-Md5", "MqjI//DXdbYcxo0p+leoSg==", undefined],
  ["X-Acme-Date", "20250101T000001Z", "20250102T000007Z"],
  ["Content-Type", "application/json", "application/json; charset=utf-8"],
  ["Accept", undefined, "application/json, */*"],
  ["X-Acme-Tier", "REDACTED", "cold"],
];

for (const [name, before, after] of OTHERS)
  test(`${name}: ${before} vs ${after} is ignored`, async () => assert.equal(await outlineOf(name, before, after), []));

test("a different etag in If-Match is noise", async () => {
  assert.equal(await outlineOf("If-Match", '"a1"', '"b2"'), ["token: (header) if-match"]);
});

test("a read's setting header is a difference, but its If-None-Match header is not", async () => {
  assert.equal(await outlineOf("X-Acme-View", "full", "basic", get({})), ["read (header) x-acme-view full basic"]);
  assert.equal(await outlineOf("If-None-Match", '"a1"', undefined, get({})), []);
});

test("a random header is noise if it changes on each request, and a possible difference if it does not", async () => {
  const run = (...digits) =>
    [get({}, "/v1/a"), get({}, "/v1/b"), undefined].map((base, at) =>
      withHeaders({ "X-Call-Id": uuid(digits[at]) }, base),
    );
  assert.equal(await outline(run(1, 2, 3), run(4, 5, 6)), ["token: (header) x-call-id"]);
  assert.is((await outline(run(1, 1, 1), run(4, 4, 4)))[0], `possibly (header) x-call-id "${uuid(1)}" "${uuid(4)}"`);
});

test("a random header value is hidden in writes and reads if the header is not named like an id", async () => {
  for (const values of [
    [uuid(1), uuid(2)],
    ["qzxwvkjhgfdpmnbtrl", "lrtbnmpdfghjkvwxzq"],
    ["k3x9q7m2z8w4v6", undefined],
  ]) {
    for (const base of [undefined, get({})]) {
      const lines = await outlineOf("X-Acme-Ticket", ...values, base);
      assert.match(lines[0], /x-acme-ticket "?REDACTED-\d/);
      assert.not.ok(values.some((value) => lines.join().includes(value)));
    }
  }
});

test("a garbled common header name is ignored, but a rare header is compared", async () => {
  const run = (last) =>
    ["Accept-Encoding", "Accept-Encoding", last].map((name, at) =>
      withHeaders({ [name]: "gzip" }, call("PUT", `/v1/w${at}`, {})),
    );
  assert.equal(await outline(run("Accept-Encoding"), run("pt-Encoding")), []);
  assert.equal(await outline(run("Accept-Encoding"), run("X-Packing")), ['(header) x-packing - "gzip"']);
});

test("settings in headers that the other log does not show make a comparison inconclusive", async () => {
  const bare = logOf([withHeaders({})]).replace(/^.*Content-Type.*\n/m, "");
  const { verdict, notes } = await compared([withHeaders({ "X-Acme-Tier": "hot" })], bare);
  assert.equal(
    [verdict, notes],
    ["inconclusive", ["Only one log shows the headers of 1 write, so there may be more differences."]],
  );
  assert.is((await compared([withHeaders({})], bare)).verdict, "same");
});

test.run();
