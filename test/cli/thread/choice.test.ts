import { test } from "uvu";
import * as assert from "uvu/assert";
import { planJson } from "../../support/logs.js";
import { inFolder } from "../../support/redact.js";
import { cli } from "../../support/scan.js";

test("plan JSON is still read as a plan when it is large enough for the reading thread", () => {
  const plan = planJson({ before: { size: 1 }, after: { size: 2 } }).replace(/\}$/, `${" ".repeat(8_000_000)}}`);
  const { stdout, stderr } = inFolder({ "plan.json": plan }, () => cli(["plan.json"]));
  assert.match(stdout + stderr, "planned change");
});

test.run();
