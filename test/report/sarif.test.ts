import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderSarif } from "../../src/report/sarif.js";
import { HOSTILE, inFolder, joined, mismatchLog } from "../support/redact.js";
import { scanText } from "../support/scan.js";

const runOf = (report, files = {}) => inFolder(files, () => JSON.parse(joined(renderSarif(report))).runs[0]);

test("SARIF points at the faulty line, contains no link, and keeps its fingerprints when lines shift", async () => {
  const resultOf = async (log) => runOf(await scanText(log)).results[0];
  const log = mismatchLog("size", HOSTILE, "small");
  const [result, later] = [await resultOf(log), await resultOf(`\n\n${log}`)];
  const { artifactLocation, region } = result.locations[0].physicalLocation;
  assert.equal([result.level, artifactLocation.uri], ["error", "part1.log"]);
  assert.match(log.split("\n")[region.startLine - 1], "Response Details");
  assert.match(result.message.text, "[x] (http://e.test) {{0}}");
  assert.equal(later.partialFingerprints, result.partialFingerprints);
});

test("a result points at the resource's block, with the log lines as related locations", async () => {
  const report = await scanText(mismatchLog("size", "large", "small"));
  const [result] = runOf(report, { "my things.tf": '\n\nresource "demo_thing" "one" {}\n' }).results;
  const placeOf = ({ physicalLocation: { artifactLocation, region } }) => [artifactLocation.uri, region.startLine];
  assert.equal(result.locations.map(placeOf), [["my%20things.tf", 3]]);
  assert.ok(result.relatedLocations.length);
  assert.equal(
    result.relatedLocations.map(placeOf),
    report.findings[0].evidence.map(({ file, line }) => [file, line]),
  );
});

test("results on the same line have different fingerprints", async () => {
  const report = await scanText(mismatchLog("size", "large", "small"));
  const [finding] = report.findings;
  const { results } = runOf({ ...report, findings: [finding, finding, { ...finding, attribute: "colour" }] });
  const hashes = results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);
  assert.is(new Set(hashes.filter(Boolean)).size, 3);
});

test("a large value is left out and named, and its difference is in the message", async () => {
  const report = await scanText(mismatchLog("size", "large", "small"));
  const [planned, returned] = ["planned", "returned"].map((end) => `${"a".repeat(1_000_000)}-${end}`);
  const run = runOf({ ...report, findings: [{ ...report.findings[0], planned, returned }] });
  assert.ok(JSON.stringify(run).length < 20_000);
  assert.equal(run.results[0].properties.omitted, ["planned", "returned"]);
  assert.match(run.results[0].message.text, "a-returned");
});

test("results beyond code scanning's limit are left out and counted", async () => {
  const report = await scanText("Error: no such variable\n");
  const run = runOf({ ...report, findings: Array(5_002).fill(report.findings[0]) });
  assert.equal([run.results.length, run.properties.verdict], [5_000, "findings"]);
  assert.match(run.invocations[0].toolExecutionNotifications.at(-1).message.text, "2 findings left out");
});

test.run();
