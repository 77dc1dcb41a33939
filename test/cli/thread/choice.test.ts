import { test } from "uvu";
import * as assert from "uvu/assert";
import { planJson } from "../../support/logs.js";
import { inFolder } from "../../support/redact.js";
import { cli } from "../../support/scan.js";

test("a plan's JSON that is as large as a log worth a second thread is still a plan", () => {
  const plan = planJson({ before: { size: 1 }, after: { size: 2 } }).replace(/\}$/, `${" ".repeat(8_000_000)}}`);
  const { stdout, stderr } = inFolder({ "plan.json": plan }, () => cli(["plan.json"]));
  assert.match(stdout + stderr, "planned change");
});

test.run();
