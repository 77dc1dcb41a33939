import { test } from "uvu";
import * as assert from "uvu/assert";
import { sample } from "../../support/samples.js";
import { cli } from "../../support/scan.js";

const [LOG] = sample("google-nat-colour").paths;

test("--grep lists matching requests with the place of each match, and can be repeated", () => {
  const { stdout, status } = cli(["http", LOG, "--grep", "dynamicport", "--grep", "!method:get"]);
  assert.match(stdout, /^LINE.*\n +461 PATCH.*\n +request body {2}"enableDynamicPortAllocation": true,\n1 request\./);
  assert.is(status, 0);
});

test("--grep rejects a query with no search text", () => {
  const { stderr, status } = cli(["http", LOG, "--grep", "body:"]);
  assert.match(stderr, "Expected text to search for");
  assert.is(status, 2);
});

test.run();
