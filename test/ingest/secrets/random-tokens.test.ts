import { createHash } from "node:crypto";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { randomTokensIn } from "../../../src/ingest/secrets/random-tokens.js";
import { base64, dumped, logged, mismatchLog, redactText } from "../../support/redact.js";
import { scanText } from "../../support/scan.js";

const bytesOf = (seed, length) => createHash("shake256", { outputLength: length }).update(String(seed)).digest();
const TOKEN = "hX3kq9ZtVw7Lm2Qc8RbY4nJd";
const HEX = bytesOf("made up", 20).toString("hex");
const [UPPER, DIGITS] = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"];
const LOWER = UPPER.toLowerCase();

for (const [name, alphabet] of Object.entries({
  base62: UPPER + LOWER + DIGITS,
  base64: `${UPPER}${LOWER}${DIGITS}+/`,
  base64url: `${UPPER}${LOWER}${DIGITS}-_`,
  base36: LOWER + DIGITS,
  base32: `${UPPER}234567`,
  hexadecimal: `${DIGITS}abcdef`,
})) {
  test(`recognises at least 99% of tokens of 32 characters in ${name}`, () => {
    const tokens = Array.from({ length: 1_000 }, (_, seed) =>
      Array.from(bytesOf(seed, 32), (byte) => alphabet[byte % alphabet.length]).join(""),
    );
    assert.ok(tokens.filter((token) => !randomTokensIn(token).length).length <= 10);
  });
}

test("names, numbers, short ids and UUIDs do not look random", () => {
  for (const text of [
    "CheckoutServiceStaging2",
    "DescribeVpcEndpointServiceConfigurations",
    "AWSServiceRoleForEC2SpotFleet",
    "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
    "ELBSecurityPolicy-TLS13-1-2-2021-06",
    "github.com/hashicorp/terraform-plugin-sdk/v2@v2.37.0/helper/logging",
    "terraform-20260102030405000000000001",
    "subnet-0a1b2c3d4e5f67890",
    "0a1b2c3d-1111-4222-8333-a4b4c5d5e6f6",
    "keyxxxxxxxxxxxxxxxxxxxx",
  ])
    assert.equal(randomTokensIn(text), [], text);
});

test("hides a random token under any name, and nothing around it", async () => {
  for (const template of [
    '{"licence":"@@"}',
    '{"notify":"https://hooks.example.test/in/@@"}',
    "https://@@@git.example.test/a.git?code=@@&v=1",
    "join --with @@ now",
    String.raw`"line\n@@\u003c"`,
    "a%20@@%22",
    "\x1b[1m@@\x1b[0m",
    '{"session_id":"@@"}',
  ]) {
    for (const token of [TOKEN, HEX]) {
      const redacted = await redactText(logged(template.replaceAll("@@", token)));
      assert.is(redacted, logged(template.replaceAll("@@", "REDACTED-1")));
    }
  }
});

test("keeps a token everywhere, on earlier lines too, once the log shows it to be public", async () => {
  for (const template of [
    '{"id":"@@"}',
    String.raw`body="{\"ownerId\":\"teams/@@\"}"`,
    "X-Request-Id: @@",
    "<RequestId>@@</RequestId>",
    'Etag: W/"@@"',
    "demo_thing.one: Refreshing state... [id=@@]",
    'demo_thing.one["@@"]: Creating...',
    '  ~ source_code_hash = "old" -> "@@"',
    "image nginx@sha256:@@",
    "ssh-ed25519 @@ ops@host",
    "-----BEGIN CERTIFICATE-----\n@@\n-----END CERTIFICATE-----",
  ]) {
    const log = logged(`waiting for ${TOKEN}`, template.replace("@@", TOKEN));
    assert.is(await redactText(log), log);
  }
  const log = logged(`waiting for ${TOKEN}`) + dumped(`GET /v1/links/${TOKEN}`, "");
  assert.is(await redactText(log), log);
  assert.is((await scanText(log)).exchanges[0].path, `/v1/links/${TOKEN}`);
});

test("a token that appears under a secret's name is also hidden where it is an id", async () => {
  assert.not.match(await redactText(dumped(`GET /v1/lookup/${TOKEN}`, "", `{"token":"${TOKEN}"}`)), TOKEN);
});

test("a token has one placeholder however a form or JSON escapes it", async () => {
  const token = "hX3k+q9ZtVw7Lm2Qc8RbY4nJd/Zp5Wx1Tk==";
  const forms = [token, encodeURIComponent(token), token.replace("/", "\\/")];
  assert.is(await redactText(logged(...forms)), logged(...forms.map(() => "REDACTED-1")));
});

test("hides a word, binary data and UTF-16 in base64, and keeps a script that holds no secret", async () => {
  const encoded = [
    base64("made-up-word-9f3k"),
    base64(bytesOf(1, 300)),
    base64(Buffer.from("$p = 'made-up'", "utf16le")),
  ];
  for (const text of encoded) assert.match(await redactText(`blob ${text}\n`), /^blob .{0,4}REDACTED-1.{0,4}\n$/);
  const script = `blob ${base64("#!/bin/sh\necho hello world\n")}\n`;
  assert.is(await redactText(script), script);
});

test("a report hides a random value, unless its attribute is an id or a digest", async () => {
  const plannedOf = async (attribute) => (await scanText(mismatchLog(attribute, TOKEN, "none"))).findings[0].planned;
  assert.equal([await plannedOf("licence"), await plannedOf("image_id")], ["REDACTED-1", TOKEN]);
});

test.run();
