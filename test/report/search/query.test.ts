import { test } from "uvu";
import * as assert from "uvu/assert";
import { LONGEST_QUERY, Query } from "../../../src/report/search/query.js";

const PARTS = { name: 'Edge router "nats": [1] (known after apply)', id: "arn:aws:iam::1:role/a-b REDACTED-12" };

function holds(text) {
  const partsOf = ({ field }) => (field ? [PARTS[field]] : Object.values(PARTS));
  return new Query(text, Object.keys(PARTS)).holds((term) => partsOf(term).some((part) => term.isIn(part)));
}

for (const [title, found, missed] of [
  ["several words as all required, in any case and order", "ROUTER edge", "router core"],
  ["a phrase", '"edge router"', "'router edge'"],
  ["a phrase that is still being typed", '"edge rou', '"edge x'],
  ["negation", "edge !core", "edge !router"],
  ["alternatives, which bind tighter than words", "edge core | router", "core edge|router"],
  ["groups", "(edge router)|core !(x y)", "!(edge router)"],
  ["a field prefix", "name:edge !id:edge", "id:edge"],
  ["a field prefix before alternatives", "name:core|edge", "id:core|edge"],
  ["a field prefix before a group", "name:(edge router)", "name:(edge role)"],
  ["a wildcard whose parts must match in order", "edge*nats", "nats*edge"],
  ["a * in a phrase as text", "edge*", '"edge*"'],
  ["a colon after an unknown field name as text", "arn:aws:iam::1", "arn:aws:s3"],
  ["quotes inside a word, with or without JSON's space", '"nats":[1]', '"router":'],
  ["a dash and a dot as text", "-b", "a.b"],
  ["a term as matching a placeholder only if it contains REDACTED", "redacted-12", "acted-12"],
]) {
  test(`parses ${title}`, () => assert.equal([holds(found), holds(missed)], [true, false]));
}

test("an incomplete query with no terms matches everything", () => {
  for (const text of ["", " ", "!", "|", "(", "()", '""', "name:", "!(|", "& "])
    assert.ok(new Query(text, ["name"]).isEmpty, text);
});

test("a query of the maximum length is parsed, however deeply it nests", () =>
  assert.is(holds(`${"(".repeat(LONGEST_QUERY - 4)}core`), false));

test("a block is not ruled out by a negated term that only some of its lines have", () => {
  const inBlock = (term) => term.isIn("red apple\ngreen pear");
  assert.equal(
    ["red !green", "blue !green"].map((text) => new Query(text).mayMatch(inBlock)),
    [true, false],
  );
});

test.run();
