import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkReport, writeApplies, writeRefreshes } from "../../../bench/generate/logs.mjs";
import { requests, scan } from "../../../src/index.js";

const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
const path = join(folder, "generated.log");
test.after(() => rmSync(folder, { recursive: true }));

test("a seed gives the same log each time, and another seed another", () => {
  const [first, again, other] = [1, 1, 2].map((seed) => {
    writeApplies(path, 0.1, { seed, size: 30 });
    return readFileSync(path, "utf8");
  });
  assert.ok(first === again && first !== other);
});

test("a scan finds the faults that were put in, and the check refuses a report that does less", async () => {
  const truth = writeApplies(path, 2, { size: 40 });
  const { findings, coverage } = await scan(path).report();
  assert.equal(new Set(findings.map(({ cause }) => cause)), new Set(["not-sent", "sent-wrong", "api-changed"]));
  checkReport({ findings, coverage }, truth);
  assert.throws(() => checkReport({ findings: findings.slice(1), coverage }, truth), /missed module\./);
  assert.throws(() => checkReport({ findings, coverage }, { ...truth, faults: [] }), /made up module\./);
  assert.throws(() => checkReport({ findings, coverage: { ...coverage, confirmed_values: 9 } }, truth), /confirmed 9 /);
});

test("each refresh's request goes to its own resource", async () => {
  const all = await requests(writeRefreshes(path, 60));
  assert.is(new Set(all.map(({ address }) => address).filter(Boolean)).size, 60);
});

test.run();
