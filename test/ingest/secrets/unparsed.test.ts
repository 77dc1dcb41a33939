import { test } from "uvu";
import * as assert from "uvu/assert";
import { dumped, PREFIX, redactText } from "../../support/redact.js";
import { scanText } from "../../support/scan.js";

/** An object in Kubernetes' protobuf, whose one value has the given lines. */
const protobuf = (kind, value) =>
  `k8s\0\n\f\n\x02v1\x12\x06${kind}\x12\ufffd\x01\n\x05login\x12\0\x1a\x04shop\x12%\n\x03dsn\x12\x19${value}\x1a\x06Opaque\x1a\0`;
const escaped = (text) =>
  text.replace(/[\0-\x09\x0b-\x1f]/g, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
const CARRIERS = {
  "hclog's block": (body) =>
    `${PREFIX}Received HTTP Response: tf_http_res_status_code=200\n  tf_http_res_body=\n${escaped(body).replace(/^/gm, "  | ")}\n   tf_http_trans_id=1\n`,
  "a JSON log": (body) =>
    `${JSON.stringify({ "@level": "debug", "@message": "Received HTTP Response", "@module": "provider.terraform-provider-demo_v1.0.0", "@timestamp": "2026-01-02T03:04:05.000000Z", tf_http_res_body: body, tf_http_res_status_code: 200 })}\n`,
  "a dump": (body) => dumped("GET /api/v1/namespaces/shop/things/login", "", body),
};

for (const [name, carry] of Object.entries(CARRIERS)) {
  test(`hides a protobuf Secret, but no other object, in ${name}`, async () => {
    for (const value of [
      "madeupword",
      "correct horse",
      `first word\n${name === "a dump" ? "second" : "qzx"}\nlast word`,
    ]) {
      const log = carry(protobuf("Secret", value));
      const redacted = await redactText(log);
      const listed = JSON.stringify((await scanText(log)).exchanges);
      for (const part of value.split("\n")) assert.not.match(redacted + listed, part);
      assert.is(redacted.split("\n").length, log.split("\n").length);
    }
    const other = carry(protobuf("ConfigMap", "madeupword"));
    assert.is(await redactText(other), other);
  });
}

test("hides plain text at a secret's path, but not an error response or text at another path", async () => {
  const shows = async (log) => (await redactText(log)) + JSON.stringify((await scanText(log)).exchanges);
  assert.not.match(await shows(dumped("GET /secrets/shop/variable/db", "", "correct horse")), "horse");
  assert.not.match(await shows(dumped("POST /secrets/shop/variable/db", "correct horse")), "horse");
  assert.match(
    await redactText(dumped("GET /secrets/shop/variable/db", "", "no such variable", 404)),
    "no such variable",
  );
  assert.match(await redactText(dumped("GET /notes/db", "", "correct horse")), "correct horse");
});

test("hides the values in a secret's truncated JSON", async () => {
  const body = '{"kind":"Secret","metadata":{"name":"login-1"},"stringData":{"host":"first word","dsn":"correct hor';
  const redacted = await redactText(dumped("POST /api/v1/namespaces/shop/secrets", body));
  assert.not.match(redacted, /first word|correct hor/);
  assert.match(redacted, "login-1");
});

test.run();
