import { test } from "uvu";
import * as assert from "uvu/assert";
import { readProgress } from "../../../src/ingest/terraform/progress.js";
import { pick } from "../../support/scan.js";

const CASES = [
  [
    "a_b.c: Still creating... [1h2m3s elapsed]",
    { type: "progress", action: "Create", id: undefined, elapsed: 3_723_000 },
  ],
  ["a_b.c: Still destroying... [id=x, 5, 00m10s elapsed]", { action: "Delete", id: "x, 5", elapsed: 10_000 }],
  ["a_b.c: Still creating... (10s elapsed)", { elapsed: 10_000 }],
  ["a_b.c[3]: Creation complete after 7m5s [id=9]", { type: "apply-end", id: "9", took: 425_000 }],
  ["a_b.c: Destruction complete after 0s", { took: 0 }],
  ["a_b.c: Creation complete", { took: undefined }],
  ["data.a_b.c: Reading...", { type: "apply-start", action: "Read" }],
  ["Interrupt received.", { type: "interrupt" }],
  ["Success! 2 passed, 0 failed.", { type: "run-end" }],
];

for (const [line, event] of CASES)
  test(`reads the progress line ${line}`, () => assert.equal(pick(readProgress(line, () => ({}))[0], event), event));

test.run();
