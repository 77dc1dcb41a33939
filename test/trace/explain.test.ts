import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log, PATH, planJson } from "../support/logs.js";
import { scanText } from "../support/scan.js";

/** One update of `before` to `after`, whose calls are rows of method, path, body and response. */
async function findingsOf(before, after, calls) {
  const log = new Log().begin().apply();
  for (const [method, path, body, response] of calls)
    log.request(method, path, body).response(response ? 200 : 204, response);
  const plan = planJson({ before: { name: "w1", ...before }, after: { name: "w1", ...after } });
  return (await scanText(log.end().text, { planJson: plan })).findings;
}

const messagesOf = async (...args) =>
  (await findingsOf(...args)).map(({ attribute, message }) => `${attribute}: ${message}`);
const SIZE = [{ size: 20 }, { size: 50 }];
const write = (body, method = "PATCH") => [method, PATH, body];
const read = (body, path = PATH) => ["GET", path, undefined, body];

test("the last response that speaks of the field counts, not the last read", async () => {
  const other = read({ rules: [] }, `${PATH}/rules`);
  assert.equal(await messagesOf(...SIZE, [write({ size: 50 }), read({ size: 20 }), other]), [
    "size: the API returned a different value from the one that was sent",
  ]);
  assert.equal(await messagesOf(...SIZE, [write({ size: 50 }), read({ size: 20 }), read({ size: 50 })]), []);
});

test("another object's field of the same name proves nothing", async () => {
  assert.equal(await messagesOf(...SIZE, [write({ size: 50 }), read({ size: 20 }, "/v1/racks/r1")]), []);
});

test("a write that repeats what the API made of the first is not the cause", async () => {
  const [{ cause, sent }] = await findingsOf(...SIZE, [
    write({ size: 50 }),
    read({ size: 32 }),
    write({ size: 32 }),
    read({ size: 32 }),
  ]);
  assert.equal([cause, sent], ["api-changed", 50]);
});

test("a removal that has its own call was sent", async () => {
  const tags = [{ tags: { team: "a", cost: "b" } }, { tags: { team: "a" } }];
  const causes = async (call) => (await findingsOf(...tags, [call, read(tags[0])])).map(({ cause }) => cause);
  assert.equal(await causes(["DELETE", `${PATH}/tags/cost`]), ["api-changed"]);
  assert.equal(await causes(write({ note: "x" })), ["not-sent"]);
});

test("an entry that a write's own response lacks was dropped", async () => {
  const labels = [{ labels: { team: "a" } }, { labels: { team: "a", cost: "b" } }];
  assert.equal(await messagesOf(...labels, [[...write(labels[1]), labels[0]]]), [
    'labels["cost"]: the API dropped the value that the provider sent',
  ]);
  assert.equal(await messagesOf(...labels, [[...write(labels[1]), labels[1]]]), []);
});

test("a value travels in a header", async () => {
  const log = new Log()
    .begin()
    .apply()
    .request("PUT", PATH)
    .response(204)
    .request("GET", PATH)
    .response(200, { tier: "iron" });
  const text = log.warn(['.tier: was cty.StringVal("gold"), but now cty.StringVal("iron")']).end().text;
  const causeOf = async (header) =>
    (await scanText(text.replace("Content-Type: application/json", header))).findings[0].cause;
  assert.equal([await causeOf("X-Acme-Tier: gold"), await causeOf("X-Acme-Zone: a")], ["api-changed", "not-sent"]);
});

test("one value among thousands of keys or blocks is found", async () => {
  const many = (changed) =>
    Array.from({ length: 5000 }, (_, index) => ({
      label: `rule-${index}`,
      port: index === changed ? 1 : 1000 + index,
    }));
  const keyed = (rules) => Object.fromEntries(rules.map(({ label, port }) => [label, { port }]));
  for (const [shape, attribute] of [
    [keyed, 'rules.rule-700["port"]'],
    [(rules) => rules, "rules[700].port"],
  ]) {
    const findings = await findingsOf({}, { rules: shape(many()) }, [
      write({ rules: shape(many()) }),
      read({ rules: shape(many(700)) }),
    ]);
    assert.equal(
      findings.map((finding) => finding.attribute),
      [attribute],
    );
  }
});

test.run();
