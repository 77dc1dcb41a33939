import { test } from "uvu";
import * as assert from "uvu/assert";
import { LONGEST_QUERY, Query } from "../../../src/report/search/query.js";

const PARTS = { name: 'Edge router "nats": [1] (known after apply)', id: "arn:aws:iam::1:role/a-b REDACTED-12" };

function holds(text) {
  const partsOf = ({ field }) => (field ? [PARTS[field]] : Object.values(PARTS));
  return new Query(text, Object.keys(PARTS)).holds((term) => partsOf(term).some((part) => term.isIn(part)));
}

for (const [title, found, missed] of [
  ["every word, in any case and order", "ROUTER edge", "router core"],
  ["a phrase", '"edge router"', "'router edge'"],
  ["a phrase that is still being typed", '"edge rou', '"edge x'],
  ["negation", "edge !core", "edge !router"],
  ["alternatives, which bind tighter than words", "edge core | router", "core edge|router"],
  ["groups", "(edge router)|core !(x y)", "!(edge router)"],
  ["a field", "name:edge !id:edge", "id:edge"],
  ["a field over alternatives", "name:core|edge", "id:core|edge"],
  ["a field over a group", "name:(edge router)", "name:(edge role)"],
  ["a wildcard, in order", "edge*nats", "nats*edge"],
  ["no wildcard in a phrase", "edge*", '"edge*"'],
  ["a colon that ends no field's name", "arn:aws:iam::1", "arn:aws:s3"],
  ["quotes inside a word, with or without JSON's space", '"nats":[1]', '"router":'],
  ["a dash and a dot as text", "-b", "a.b"],
  ["a placeholder only by its name", "redacted-12", "acted-12"],
]) {
  test(`reads ${title}`, () => assert.equal([holds(found), holds(missed)], [true, false]));
}

test("what is half typed lets everything pass", () => {
  for (const text of ["", " ", "!", "|", "(", "()", '""', "name:", "!(|", "& "])
    assert.ok(new Query(text, ["name"]).isEmpty, text);
});

test("the longest query is read, however it nests", () =>
  assert.is(holds(`${"(".repeat(LONGEST_QUERY - 4)}core`), false));

test("a block is not ruled out by a negated term that only some of its lines have", () => {
  const inBlock = (term) => term.isIn("red apple\ngreen pear");
  assert.equal(
    ["red !green", "blue !green"].map((text) => new Query(text).mayHold(inBlock)),
    [true, false],
  );
});

test.run();
