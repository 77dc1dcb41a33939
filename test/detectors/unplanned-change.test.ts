import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderMarkdown } from "../../src/report/markdown.js";
import { Log, PATH, planJson } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const BEFORE = { name: "w1", size: 1, trigger: { branch: "main", skipPaths: ["docs/**"] } };
const AFTER = { name: "w1", size: 2, trigger: { branch: "main" } };

/** An update of `size` that reads the object, writes `sent`, and reads it again. */
function scanUpdate({ write = ["PUT", PATH], before = BEFORE, sent = AFTER, after = AFTER, prior = {}, planned = {} }) {
  const log = new Log().begin().apply();
  log.request("GET", PATH).response(200, before);
  log.request(...write, sent).response(204);
  log.request("GET", PATH).response(200, after);
  const plan = planJson({ before: { name: "w1", size: 1, ...prior }, after: { name: "w1", size: 2, ...planned } });
  return scanText(log.end().text, { planJson: plan, proof: true });
}

const erasedIn = async (update) =>
  (await scanUpdate(update)).findings.filter(({ rule }) => rule === "unplanned-change").map(({ field }) => field);

test("reports a setting that was read, left out of a whole write, and gone after it", async () => {
  const report = await scanUpdate({});
  const [{ rule, severity, field, prior, evidence }] = report.findings;
  assert.equal([rule, severity, field, prior], ["unplanned-change", "warning", "trigger.skipPaths", ["docs/**"]]);
  assert.equal(
    evidence.map(({ role }) => role),
    ["before", "sent", "returned"],
  );
  assert.match([...renderMarkdown(report)].join(""), "docs/**");
});

test("a PATCH counts only if its mask is *", async () => {
  assert.equal(await erasedIn({ write: ["PATCH", `${PATH}?updateMask=%2A`] }), ["trigger.skipPaths"]);
  assert.equal(await erasedIn({ write: ["PATCH", `${PATH}?updateMask=size`] }), []);
});

for (const [name, update] of Object.entries({
  "the API keeps the setting": { after: { ...BEFORE, size: 2 } },
  "the write has the setting": { sent: BEFORE },
  "the plan removes an attribute of a like name": { prior: { skip_paths: ["other"] }, planned: { skip_paths: null } },
  "the plan removes an attribute that had the value": { prior: { ignored: ["docs/**"] }, planned: { ignored: [] } },
  "the field reports a state": { before: { ...AFTER, lastError: "disk full", etag: "a1" } },
})) {
  test(`reports nothing where ${name}`, async () => assert.equal(await erasedIn(update), []));
}

test.run();
