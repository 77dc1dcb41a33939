import { test } from "uvu";
import * as assert from "uvu/assert";
import { call, get, outline, put, withHeaders } from "./runs.js";

test("a field that was read back differently comes first, though it was only left out", async () => {
  const before = [put({ hint: "a", keep_days: 7 }), get({ keepDays: 7 })];
  assert.equal(await outline(before, [put({ hint: "b" }), get({ keepDays: 30 })]), [
    "keep_days 7 - (read back)",
    'hint "a" "b"',
  ]);
  assert.equal(await outline(before, [put({ hint: "b" }), get({ keepDays: 7 })]), ['hint "a" "b"', "keep_days 7 -"]);
});

test("a read before the write shows nothing of it", async () => {
  const run = (size) => [get({ size: size * 10 }), put({ size })];
  assert.equal(await outline(run(1), run(2)), ["size 1 2"]);
});

test("a later read outranks the write's own echo", async () => {
  const run = (size, ...later) => [call("POST", "/v1/widgets", { size }, { size }), ...later];
  assert.equal(await outline(run(1), run(2)), ["size 1 2 (read back)"]);
  const { 0: first } = await outline(run(1, get({ size: 1 })), run(2, get({ size: 1 })));
  assert.is(first, "size 1 2");
});

test("a header is read back by its value, unless the other run reads that too", async () => {
  const run = (sent, tier) => [withHeaders({ "X-Acme-Tier": sent }), get({ storage: tier })];
  const change = '(header) x-acme-tier "standard" "archive"';
  assert.equal(await outline(run("standard", "standard"), run("archive", "archive")), [`${change} (read back)`]);
  assert.equal(await outline(run("standard", "standard"), run("archive", "standard")), [change]);
});

test.run();
