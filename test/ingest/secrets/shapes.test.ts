import { createHash } from "node:crypto";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { logged, redactText } from "../../support/redact.js";

test("hides a URL's random key and a password with a slash, but not an object key, a port or a path", async () => {
  const secret = "GET /maps?v=1&key=9fk3x7Qw2LmA0zB5 and postgres://app:made/up-3c@db.internal/app";
  assert.match(await redactText(logged(secret)), /&key=REDACTED-\d and postgres:..app:REDACTED-\d@db/);
  const plain = "GET /o?key=nightly-report-2026-01 https://host:8443/users/a@example.test http://[::1]:80/v@1";
  assert.match(await redactText(logged(plain)), plain);
});

test("hides a password in a MySQL address and after curl's user", async () => {
  const redacted = await redactText(
    logged("root:made-up-1a@tcp(db:3306)/x and curl -s -u admin:made-up-2b https://example.test"),
  );
  assert.match(redacted, /root:REDACTED-\d@tcp.* admin:REDACTED-\d https/);
});

test("hides credentials that are recognisable by their format", async () => {
  const part = (json) => Buffer.from(JSON.stringify(json)).toString("base64url");
  const jwt = `${part({ alg: "none" })}.${part({ sub: "made-up" })}.c2ln`;
  for (const token of [
    jwt,
    `AKIA${"M".repeat(16)}`,
    `ghp_${"m".repeat(36)}`,
    `ya29.${"m".repeat(30)}`,
    `glft-${"m".repeat(20)}`,
    `mmm8Q~${"m.".repeat(16)}m`,
    `123456789:AA${"m".repeat(33)}`,
  ])
    assert.is(await redactText(logged(`using ${token} now`)), logged("using REDACTED-1 now"));
});

test("hides each line of a private key among other entries, in chunks of any size", async () => {
  const lines = createHash("shake256", { outputLength: 1210 })
    .update("made up")
    .digest()
    .toString("base64")
    .match(/.{1,64}/g);
  const body = lines.map((line, index) => (index === 3 ? `Waiting for state\n${line}` : line));
  const key = ["-----BEGIN RSA PRIVATE KEY-----", ...body, "-----END RSA PRIVATE KEY-----"].join("\n");
  for (const log of [logged(key), logged(JSON.stringify({ pem: key })), logged(key).replaceAll("\n", "\r\n")]) {
    for (const chunkSize of [50, 1500, 65_536]) {
      const redacted = await redactText(log, {}, chunkSize);
      assert.equal(
        lines.filter((line) => redacted.includes(line)),
        [],
      );
      assert.match(redacted, "Waiting for state");
    }
  }
});

test.run();
