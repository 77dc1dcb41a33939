import { test } from "uvu";
import * as assert from "uvu/assert";
import { compare } from "../../src/compare/equivalence.js";
import { NOTATIONS } from "../../src/compare/likeness.js";
import { fromJson, UNKNOWN } from "../../src/model/value.js";

const policy = (Effect, Principal) => JSON.stringify({ Statement: [{ Effect, Principal }] });

/** The notation, a pair that differs in it alone, and the nearest value that is another. */
const CASES = [
  ["empty", null, [], [0]],
  ["type", 80, "80", "81"],
  ["unit", "24h", "86400", "8640"],
  ["unit", "0.5", "500m", "500M"],
  ["unit", "0.0005", "500u", "500m"],
  ["link", "assets", "b/assets", "ab/assets"],
  ["unit", "PT1M", "60s", "P1M"],
  ["unit", "1Gi", "1024Mi", "1G"],
  ["instant", "2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z", "2030-01-01T01:00:00Z"],
  ["link", "edge", "https://api.example.test/v1/peers/edge", "https://api.example.test/v1/peers/core-edge"],
  ["link", "111122223333", "arn:aws:iam::111122223333:root", "arn:aws:iam::111122223333:user/a"],
  ["link", "gate:/*", "arn:aws:gate:north:111122223333:a1/*", "arn:aws:gate:north:111122223333:a1/GET"],
  ["network", "10.0.0.1", "10.0.0.1/32", "10.0.0.1/24"],
  ["network", "2001:0db8:0000::/64", "2001:db8::/64", "2001:db8::/48"],
  ["network", "tcp", "6", "17"],
  ["encoding", "*.example.test", "\\052.example.test", "a.example.test"],
  ["encoding", "echo hi", "ZWNobyBoaQ==", "ZWNobyBobw=="],
  ["json", '{"a":1,"b":["x"]}', '{ "b": "x", "a": 1, "c": [] }', '{"a":1}'],
  ["json", '{"a":"x/y"}', '{\\"a\\":\\"x\\/y\\"}', '{\\"a\\":\\"x\\"}'],
  ["json", policy("Allow", "*"), policy("Allow", { AWS: "*" }), policy("Allow", { AWS: "a" })],
  ["space", "1 12 * * *", " 1  12 * * *\n", "11 2 * * *"],
  ["space", "a:\n  b: 1\nc:\n- 2", "a:\n    b: 1\nc:\n  - 2\n", "a:\n  b: 1\n  c:\n  - 2"],
  ["quotes", "SALES.RAW", '"SALES"."RAW"', '"SALES"."OLD"'],
  ["ending", "example.test", "example.test.", "example.test.a"],
  ["case", "Billing", "billing", "billings"],
  ["separators", "read_write", "readwrite", "read"],
  ["completion", "www", "www.example.test", "www2.example.test"],
  ["order", ["a", "b"], ["b", "a"], ["b", "c"]],
  ["defaults", '{"a":1}', '{"a":1,"b":2}', '{"b":2}'],
];

for (const [name, planned, respelled, other] of CASES) {
  test(`${name}: ${JSON.stringify(planned)}`, () => {
    const notation = NOTATIONS[name];
    assert.equal(compare(fromJson(planned), fromJson(respelled)), {
      answer: notation.sure ? "same" : "probably",
      notations: [notation],
    });
    assert.is(compare(fromJson(planned), fromJson(other)).answer, "different");
  });
}

test("in a Deny statement, the principal * differs from every AWS account", () => {
  assert.is(compare(policy("Deny", "*"), policy("Deny", { AWS: "*" })).answer, "different");
});

test("several notations are all named, and one guess makes the whole a guess", () => {
  assert.equal(compare("WWW.Example.Test.", "www.example.test"), {
    answer: "probably",
    notations: [NOTATIONS.ending, NOTATIONS.case],
  });
});

test("what is not known is never called the same", () => {
  assert.is(compare(UNKNOWN, "a").answer, "probably");
});

test("a long list in another order is never called different for its length, and one wrong element in it is", () => {
  const list = Array.from({ length: 800 }, (_, port) => ({ port }));
  const answerTo = (other) => compare(fromJson(list), fromJson(other)).answer;
  assert.equal([answerTo(list.toReversed()), answerTo(list.with(400, { port: -1 }))], ["probably", "different"]);
});

test("a policy that gains a principal is another policy, and one that gains an id is not", () => {
  const answerTo = (added) => compare('{"Effect":"Allow"}', JSON.stringify({ Effect: "Allow", ...added })).answer;
  assert.equal([answerTo({ Principal: "*" }), answerTo({ Sid: "one" })], ["different", "probably"]);
});

test.run();
