import { test } from "uvu";
import * as assert from "uvu/assert";
import { call, get, outline, put, withHeaders } from "./runs.js";

test("a field whose response differs too is listed first, even if it was only omitted", async () => {
  const before = [put({ hint: "a", keep_days: 7 }), get({ keepDays: 7 })];
  assert.equal(await outline(before, [put({ hint: "b" }), get({ keepDays: 30 })]), [
    "keep_days 7 - (read back)",
    'hint "a" "b"',
  ]);
  assert.equal(await outline(before, [put({ hint: "b" }), get({ keepDays: 7 })]), ['hint "a" "b"', "keep_days 7 -"]);
});

test("a read before the write does not count as reading it back", async () => {
  const run = (size) => [get({ size: size * 10 }), put({ size })];
  assert.equal(await outline(run(1), run(2)), ["size 1 2"]);
});

test("a later read takes priority over the write's own response", async () => {
  const run = (size, ...later) => [call("POST", "/v1/widgets", { size }, { size }), ...later];
  assert.equal(await outline(run(1), run(2)), ["size 1 2 (read back)"]);
  const { 0: first } = await outline(run(1, get({ size: 1 })), run(2, get({ size: 1 })));
  assert.is(first, "size 1 2");
});

test("a header counts as read back if only its own run's response has its value", async () => {
  const run = (sent, tier) => [withHeaders({ "X-Acme-Tier": sent }), get({ storage: tier })];
  const change = '(header) x-acme-tier "standard" "archive"';
  assert.equal(await outline(run("standard", "standard"), run("archive", "archive")), [`${change} (read back)`]);
  assert.equal(await outline(run("standard", "standard"), run("archive", "standard")), [change]);
});

test.run();
