import { test } from "uvu";
import * as assert from "uvu/assert";
import { dumped, redactText } from "../../support/redact.js";
import { scanText } from "../../support/scan.js";

test("hides the values in a resource's request that the console plan printed as sensitive", async () => {
  const plan = `  # demo_thing.one will be created
  + resource "demo_thing" "one" {
      + name  = "one"
      + value = (sensitive value)
      + variables = {
          + "DB_URL" = (sensitive value)
        }
      + env {
          + name  = "LICENCE"
          + value = (sensitive value)
        }
    }
`;
  const body = (Name, Value, url, licence) =>
    JSON.stringify({
      Name,
      Value,
      Variables: { DB_URL: url },
      Env: [{ name: "LICENCE", value: licence }],
      Tags: [{ Key: "a", Value: "plain-1" }],
    });
  const log = (...values) =>
    plan + dumped("POST /", body("one", ...values)) + dumped("POST /", body("two", "plain-2", "plain-3", "plain-4"));
  assert.is(
    await redactText(log("made-up-1", "made-up-2", "made-up-3")),
    log("REDACTED-1", "REDACTED-2", "REDACTED-3"),
  );
});

test("hides a value that the plan printed as sensitive in a read-only request too", async () => {
  const plan = `  # demo_thing.one will be created
  + resource "demo_thing" "one" {
      + name    = "one"
      + licence = (sensitive value)
    }
`;
  const check = (name, licence) => dumped("POST /things:check", JSON.stringify({ name, licence }));
  const log = (licence) => plan + check("one", licence) + check("two", "plain-1");
  assert.is(await redactText(log("made-up-1")), log("REDACTED-1"));
});

const planOf = (...lines) =>
  `  # demo_thing.one will be created\n  + resource "demo_thing" "one" {\n${lines.map((line) => `      + ${line}\n`).join("")}    }\n`;

test("hides write-only values, whose API names lack the _wo suffix", async () => {
  const plan = planOf(
    'name = "one"',
    "seed_wo = (sensitive, write-only attribute)",
    "blob_wo = (write-only attribute)",
  );
  const log = (seed, blob) =>
    plan + dumped("POST /", JSON.stringify({ name: "one", seed, blob_wo: blob, size: "plain-1" }));
  assert.is(await redactText(log("made-up-1", "made-up-2")), log("REDACTED-1", "REDACTED-2"));
  assert.not.match(JSON.stringify((await scanText(log("made-up-1", "made-up-2"))).exchanges), "made-up");
});

test("hides a sensitive value in a JSON string inside the request of a resource that has no name", async () => {
  const plan = planOf('target = "queue-seven"', "blob = (sensitive value)");
  const body = JSON.stringify({ Document: JSON.stringify({ Target: "queue-seven", Blob: "made-up-1" }) });
  const [exchange] = (await scanText(plan + dumped("POST /", body))).exchanges;
  assert.is(exchange.request_body, body.replace("made-up-1", "REDACTED-1"));
});

test.run();
