import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PlanRecord } from "../../../src/live/run/plan-record.js";
import { SeenWords } from "../../../src/live/run/seen-words.js";
import { Scan } from "../../../src/scan/scan.js";
import { SAMPLES, sample, textOf } from "../../support/samples.js";
import { scanText, sourceOf } from "../../support/scan.js";

/** Returns a plan's record, and a function that adds text to the saved log. */
async function recordOf(json) {
  const [scan, words] = [new Scan(), new SeenWords()];
  const record = new PlanRecord(words, scan.redactor.registry);
  await scan.loadPlan(sourceOf(json), { onMember: (key, member) => record.add(key, member) });
  return [record, (text) => words.add(Buffer.from(text))];
}

async function savedLog(json, log) {
  const [record, write] = await recordOf(json);
  const reserved = record.reserved();
  write(log);
  const completed = record.completed((await scanText(log, { planJson: json })).findings);
  assert.is(completed.length, reserved.length);
  return `${completed}${log}`;
}

const summary = ({ findings }) =>
  findings.map(({ rule, severity, address, attribute, cause }) => [rule, severity, address, attribute, cause]).sort();

for (const { name, paths, options, expected } of SAMPLES) {
  if (!options.plan || options.protoDir || paths.length !== 1) continue;
  test(`${name} gives the same findings with the recorded plan, and the record adds no secret`, async () => {
    const log = textOf(paths[0]);
    const saved = await savedLog(textOf(options.plan), log);
    assert.equal(summary(await scanText(saved)), summary(await scanText(log, options)));
    for (const secret of expected.secrets ?? []) assert.is(saved.includes(secret), log.includes(secret));
  });
}

test("a record keeps changed values, and keeps unchanged values only if they are in the log", async () => {
  const same = { kept: "unchanged-text", logged: "logged-text", list: ["listed-text"], marked: "logged-text" };
  const [before, after] = ["old", "new"].map((age) => ({
    ...same,
    size: `${age}-size`,
    pin: `${age}-marked`,
    password: `${age}-made-up-7f3a91`,
  }));
  const change = { actions: ["update"], before, after, after_sensitive: { pin: true, marked: true } };
  const expressions = { size: { references: ["var.size"] }, kept: { constant_value: "literal-text" } };
  const plan = {
    variables: { size: { value: "variable-text" } },
    prior_state: { values: "state-text" },
    resource_changes: [{ address: "a.b", change }],
    resource_drift: [{ address: "a.b", change: { actions: ["update"], before: { size: "drift-text" }, after: {} } }],
    configuration: {
      provider_config: { a: { expressions: { host: { constant_value: "provider-text" } } } },
      root_module: { resources: [{ address: "a.b", expressions }], variables: { size: { default: "default-text" } } },
    },
  };
  const [record, write] = await recordOf(JSON.stringify(plan));
  write("a logged-text");
  const text = record.entries().toString();
  assert.equal(text.match(/\w+-(?:text|size|marked|made-up)|var\.size/g), [
    ...["logged-text", "old-size", "logged-text", "new-size"],
    "var.size",
  ]);
});

const SAVED = sample("google-nat-saved-plan");
const planned = ({ findings }) => findings[0].evidence.find(({ role }) => role === "planned");

test("evidence points to the record's line, whether the log is whole, chunked or compressed", async () => {
  const saved = `a first line\n${await savedLog(textOf(SAVED.options.plan), textOf(SAVED.paths[0]))}`;
  for (const [content, size] of [[saved], [saved, 97], [gzipSync(saved)]]) {
    const { file, line } = planned(await scanText(content, {}, size));
    assert.is(file, "part1.log");
    assert.match(saved.split("\n")[line - 1], '"address":"google_compute_router_nat.edge"');
  }
});

test("--plan overrides the record, and a damaged record is ignored", async () => {
  const log = textOf(SAVED.paths[0]);
  const saved = await savedLog(textOf(SAVED.options.plan), log);
  assert.is(planned(await scanText(saved, SAVED.options)).file, SAVED.options.plan);
  assert.equal(summary(await scanText(saved.replace('"address":', "?"))), summary(await scanText(log)));
});

test.run();
