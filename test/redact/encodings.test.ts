import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { base64, logged, PREFIX, redactText } from "../support/redact.js";

test("hides a secret in every encoding, even before the line that reveals it", async () => {
  const character = fc.constantFrom(..."abXY09 &<>\"'\\/+=%é");
  const secrets = fc.string({ unit: character, minLength: 6, maxLength: 20 }).map((text) => `s3${text}x`);
  const property = fc.asyncProperty(secrets, async (secret) => {
    const escaped = JSON.stringify(secret).slice(1, -1);
    const forms = [secret, escaped, JSON.stringify(escaped).slice(1, -1), encodeURIComponent(secret), base64(secret)];
    const lines = [
      ...forms.map((form) => `seen ${form} here`),
      base64(`a${secret}b`),
      JSON.stringify({ password: secret }),
    ];
    const redacted = (await redactText(logged(...lines))).replaceAll(PREFIX, "").split("\n");
    assert.equal(redacted.slice(0, 5), Array(5).fill("seen REDACTED-1 here"));
    assert.match(redacted[5], /^.{0,2}REDACTED-1.{0,5}$/);
  });
  await fc.assert(property, { seed: 6, numRuns: 60 });
});

test("hides a passphrase that the console wrapped", async () => {
  const log = `${logged('passphrase="correct horse battery staple"')}│ bad value "correct horse\n│ battery staple"\n`;
  assert.not.match(await redactText(log), /horse|staple/);
});

test.run();
