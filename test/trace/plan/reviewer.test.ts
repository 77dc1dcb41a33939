import { test } from "uvu";
import * as assert from "uvu/assert";
import { otherResourceOf } from "../../../src/model/change.js";
import { fromJson } from "../../../src/model/value.js";
import { History } from "../../../src/trace/history.js";
import { Reviewer } from "../../../src/trace/plan/reviewer.js";
import { ADDRESS, PATH } from "../../support/logs.js";
import { AT, applyOf, exchange, plannedChange } from "../../support/operations.js";

const CHANGE = { ...plannedChange({ tier: "iron" }, { tier: "gold" }), at: { ...AT, line: 900 } };
const get = (body) => exchange("GET", PATH, undefined, { name: "w1", ...body });

/** Traces the one edit of `CHANGE` in run 2, after an `apply` in run 1 and a refresh that read `returned`. */
function traceEdit({ apply, returned, otherResources = [] }) {
  const history = new History();
  if (apply) history.add(applyOf({ objectId: "w1", ...apply }));
  history.endRun(true);
  history.add(
    applyOf({ kind: "refresh", action: "Read", run: 2, objectId: "w1", exchanges: returned ? [get(returned)] : [] }),
  );
  const reviewer = new Reviewer(history, ({ message }) => assert.unreachable(message));
  const plan = { kind: "plan", id: 9, run: 2, address: ADDRESS, change: CHANGE };
  reviewer.add(plan);
  const [[, { edits }]] = reviewer.review([plan], false, {
    aliases: [],
    otherResources,
    logsDrift: true,
    showsPlan: true,
  });
  assert.is(edits.length, 1);
  return edits[0];
}

for (const [returned, comparison] of [
  [{ tier: "gold" }, "planned"],
  [{ tier: "iron" }, "old"],
  [{ tier: "lead" }, "other"],
  [{}, "left-out"],
  [undefined, "unseen"],
])
  test(`a refresh that reads ${JSON.stringify(returned)} compares as ${comparison}`, () => {
    assert.is(traceEdit({ returned }).returned.comparison, comparison);
  });

const SAME_EDIT = { change: plannedChange({ tier: "iron" }, { tier: "gold" }) };

test("the previous apply shows what was sent and returned for the same edit", () => {
  const exchanges = [exchange("PUT", PATH, { tier: "gold" }), get({ tier: "iron" })];
  const { madeEdit, isOwn, sent, returned } = traceEdit({ apply: { ...SAME_EDIT, exchanges } }).previousApply;
  assert.equal([madeEdit, isOwn, sent.comparison, returned.comparison], [true, false, "planned", "old"]);
});

for (const [name, fields] of [
  ["failed", { errors: [{ summary: "no", detail: "" }] }],
  ["has no end in the log", { gaps: ["lines-missing"] }],
  ["was of another object", { objectId: "w2" }],
])
  test(`an apply that ${name} does not count as the previous one`, () => {
    assert.is(traceEdit({ apply: { ...SAME_EDIT, ...fields } }).previousApply, undefined);
  });

test("another resource that refers to the object and has the stored value is its other owner", () => {
  const ownerAmong = (state) =>
    traceEdit({ otherResources: [otherResourceOf("acme_tier.main", fromJson(state), AT)] }).otherOwner?.address;
  assert.is(ownerAmong({ id: "t1", widget: "w1", tier: "iron" }), "acme_tier.main");
  assert.is(ownerAmong({ id: "t1", widget: "w2", tier: "iron" }), undefined);
});

test("a resource of the same type and id is no other owner if its refresh read another object", () => {
  const ownerIfRead = (returned) => {
    const twin = otherResourceOf("acme_widget.west", fromJson({ id: "w1", tier: "iron" }), AT);
    return traceEdit({ returned, otherResources: [twin] }).otherOwner?.address;
  };
  assert.equal([ownerIfRead(undefined), ownerIfRead({ region: "east" })], ["acme_widget.west", undefined]);
});

test.run();
