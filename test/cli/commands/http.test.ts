import { test } from "uvu";
import * as assert from "uvu/assert";
import { sample } from "../../support/samples.js";
import { cli } from "../../support/scan.js";

const [LOG] = sample("google-nat-colour").paths;

test("--grep lists the requests that match, each with where, and may be given twice", () => {
  const { stdout, status } = cli(["http", LOG, "--grep", "dynamicport", "--grep", "!method:get"]);
  assert.match(stdout, /^LINE.*\n +461 PATCH.*\n +request body {2}"enableDynamicPortAllocation": true,\n1 request\./);
  assert.is(status, 0);
});

test("--grep refuses a query that asks for nothing", () => {
  const { stderr, status } = cli(["http", LOG, "--grep", "body:"]);
  assert.match(stderr, "Give text to look for");
  assert.is(status, 2);
});

test.run();
