import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Scan } from "../../../src/scan/scan.js";
import { changeLog, planJson } from "../../support/logs.js";
import { sourceOf } from "../../support/scan.js";

const PLAN = planJson({ before: { size: 1 }, after: { size: 2 } });

for (const [name, content, changes] of [
  ["a plan", PLAN, 1],
  ["a compressed plan", gzipSync(PLAN), 1],
  ["a plan after a wrapper's line", `[command]/bin/terraform show -json p\n${PLAN}`, 1],
  ["a log", changeLog({ sent: { size: 2 } }), undefined],
])
  test(`identifies ${name} in a stream that delivers three bytes at a time`, async () => {
    const { coverage } = await new Scan().read([{ ...sourceOf(content, "<stream>", 3), size: undefined }]);
    assert.is(coverage.plan?.changes, changes);
  });

test.run();
