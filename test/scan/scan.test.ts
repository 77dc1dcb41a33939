import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encode } from "@msgpack/msgpack";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { styleOf } from "../../src/report/layout.js";
import { renderText } from "../../src/report/text.js";
import { ADDRESS, changeLog, Log, planJson } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const CLAMPED = { before: {}, sent: { name: "w1", sizes: [50] }, returned: { name: "w1", sizes: [20] } };
const PLAN = { before: { name: "w1", sizes: [10] }, after: { name: "w1", sizes: [50] } };
const codes = ({ coverage }) => coverage.notes.map(({ code }) => code);

test("a silent fault needs a plan, and a clean report says so", async () => {
  const without = await scanText(changeLog(CLAMPED));
  assert.equal([without.findings, codes(without)], [[], ["no-plan"]]);
  const planned = await scanText(changeLog(CLAMPED), { planJson: planJson(PLAN) });
  assert.equal([planned.findings.map(({ cause }) => cause), codes(planned)], [["api-changed"], []]);
});

test("a plan of another run accuses nobody, and is named", async () => {
  const log = changeLog(CLAMPED).replace(
    /(.*)provider: plugin process exited/,
    "$1acme_gadget.other: applying the planned Create change\n$&",
  );
  const report = await scanText(log, { planJson: planJson(PLAN) });
  assert.equal(report.findings, []);
  assert.match(
    report.coverage.notes[0].message,
    "does not match this log (the plan has no change for acme_gadget.other)",
  );
});

test("the console's output may be a second file, before or after the log", async () => {
  const printed = [
    `  # ${ADDRESS} will be updated in-place`,
    '  ~ resource "acme_widget" "main" {',
    "      ~ sizes = [",
    "          - 10,",
    "          + 50,",
    "        ]",
    "    }",
    `${ADDRESS}: Modifying... [id=w1]`,
    `${ADDRESS}: Modifications complete after 1s [id=w1]`,
    "Apply complete! Resources: 0 added, 1 changed, 0 destroyed.",
    "",
  ].join("\n");
  for (const parts of [
    [printed, changeLog(CLAMPED)],
    [changeLog(CLAMPED), printed],
  ]) {
    const { findings, coverage } = await scanText(parts);
    assert.equal([findings.map(({ returned }) => returned), coverage.changed_resources, coverage.runs], [[[20]], 1, 1]);
  }
});

test("protocol dumps give the planned and the new state", async () => {
  const protoDir = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  const dump = (name, state) =>
    writeFileSync(join(protoDir, `1700000000_${name}.msgpack`), encode({ id: "w1", ...state }));
  dump("PlanResourceChange_Request_PriorState", PLAN.before);
  dump("ApplyResourceChange_Request_PlannedState", PLAN.after);
  dump("ApplyResourceChange_Response_NewState", PLAN.after);
  const { findings } = await scanText(changeLog(CLAMPED), { protoDir }).finally(() =>
    rmSync(protoDir, { recursive: true }),
  );
  assert.equal(
    findings.map(({ prior, planned, returned, stored }) => [prior, planned, returned, stored]),
    [[[10], [50], [20], [50]]],
  );
});

const warned = (start, planned = 9) =>
  changeLog({ start, problems: [`.size: was cty.NumberIntVal(${planned}), but now cty.NumberIntVal(5)`] });

test("a mismatch that comes back in a later run is a perpetual diff", async () => {
  const { findings, coverage } = await scanText(warned("2025-01-01") + warned("2025-01-02"));
  assert.equal([coverage.runs, findings.map(({ runs, perpetual }) => [runs, perpetual])], [2, [[[1, 2], true]]]);
});

test("a run that is printed twice is no perpetual diff, and neither is a different value in the next run", async () => {
  const perpetual = async (log) => (await scanText(log)).findings.map((finding) => finding.perpetual);
  assert.equal(await perpetual(warned("2025-01-01").repeat(2)), [undefined]);
  assert.equal(await perpetual(warned("2025-01-01") + warned("2025-01-02", 8)), [undefined, undefined]);
});

test("a given plan is compared with the last run only", async () => {
  const earlier = changeLog({ before: {}, sent: { sizes: [10] }, returned: { sizes: [10] }, start: "2024-01-01" });
  const healthy = changeLog({ ...CLAMPED, returned: CLAMPED.sent });
  assert.equal((await scanText(earlier + healthy, { planJson: planJson(PLAN) })).findings, []);
});

test("one fault in 200 instances reads as one entry that lists them", async () => {
  const log = new Log().begin();
  for (let index = 0; index < 200; index++)
    log
      .apply(`${ADDRESS}[${index}]`)
      .warn([".size: was cty.NumberIntVal(9), but now cty.NumberIntVal(5)"], `${ADDRESS}[${index}]`);
  const report = await scanText(log.end().text);
  const text = [...renderText(report, styleOf(80, false))].join("");
  assert.equal(
    [report.findings.length, text.match(/value-mismatch/g).length, text.match(/acme_widget\.main\[\d+\]/g).length],
    [200, 1, 200],
  );
});

test("one fault in many keys of a map reads as one entry", async () => {
  const problems = ["a", "b", "c", "d"].map((key) => `.settings: element "${key}" has vanished`);
  const text = [...renderText(await scanText(changeLog({ problems })), styleOf(80, false))].join("");
  assert.equal(
    [text.match(/value-mismatch/g).length, text.includes('The same for 3 more keys: "b", "c", "d".')],
    [1, true],
  );
});

test("a plan's JSON is the run's plan when it is named beside the log, and a second one is refused", async () => {
  const { findings } = await scanText([planJson(PLAN), changeLog(CLAMPED)]);
  assert.equal(
    findings.map(({ cause }) => cause),
    ["api-changed"],
  );
  const refusal = await scanText([planJson(PLAN), planJson(PLAN)]).catch((error) => error.message);
  assert.is(refusal, "part2.log is a second plan. Pass one plan at a time.");
});

test.run();
