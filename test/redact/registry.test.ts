import { test } from "uvu";
import * as assert from "uvu/assert";
import { Redactor } from "../../src/redact/redactor.js";
import { logged, redactText } from "../support/redact.js";

test("hides a secret that is a plain word only where it is a value", async () => {
  const redacted = await redactText(logged('{"password":"terraform","user":"terraform","terraform":1}'));
  assert.is(redacted, logged('{"password":"REDACTED-1","user":"REDACTED-1","terraform":1}'));
});

test("placeholders show whether two secrets are equal, and reveal nothing else", async () => {
  const log = (one, other) => logged(`token=${one} token=${other} token=${one}`);
  assert.is(await redactText(log("first-1", "other-2")), log("REDACTED-1", "REDACTED-2"));
  assert.is(await redactText(log("a-much-longer-one-3", "z9")), log("REDACTED-1", "REDACTED-2"));
  assert.is(await redactText(log("REDACTED-1", "other-2")), log("REDACTED-1", "REDACTED-2"));
});

test("hiding a multi-line secret keeps the line count", async () => {
  const redacted = await redactText(`${logged('{"secret":"first 1\\nsecond 2"}')}first 1\nsecond 2\n`);
  assert.is(redacted, `${logged('{"secret":"REDACTED-1"}')}REDACTED-1\nREDACTED-1\n`);
});

test("a value that was masked once is still hidden everywhere when it turns out to be a secret", () => {
  const redactor = new Redactor();
  assert.is(redactor.masked("made-up-9f3k"), "REDACTED-1");
  assert.is(redactor.text("token=made-up-9f3k"), "token=REDACTED-1");
});

test("hides a request's signature without remembering it", async () => {
  const log = logged(`Authorization: AWS4-HMAC-SHA256 SignedHeaders=host, Signature=${"ab".repeat(32)}`);
  assert.is(await redactText(log), log.replace("ab".repeat(32), "REDACTED"));
});

test.run();
