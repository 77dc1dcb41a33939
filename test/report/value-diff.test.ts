import { test } from "uvu";
import * as assert from "uvu/assert";
import { diffValues } from "../../src/report/value-diff.js";

const shown = (planned, actual, width = 40) =>
  diffValues(planned, actual, width).map(({ sign, text }) => `${sign} ${text}`);
const many = Array.from({ length: 3_000 }, (_, index) => index);

for (const [title, planned, actual, lines] of [
  ["a changed line", "a\nb\nc", "a\nx\nc", ["- b", "+ x"]],
  ["reordered lines, with their positions", "a\nb\nc", "b\nc\na", ["- #1 a", "+ #3 a"]],
  ["a duplicated line", "a\nb", "a\nb\nb", ["+ b"]],
  ["only the element that was removed from a reordered set", ["a", "b", "c"], ["c", "a"], ['- "b"']],
  ["nothing for the order of an object's keys", '{"a":1,"b":2}', '{"b":2,"a":1}', []],
  ["a member of a document", '{"a":{"b":1,"c":2}}', { a: { b: 1, c: 3 } }, ["- a.c: 2", "+ a.c: 3"]],
  ["one element of thousands", many, many.with(1_500, -1), ["- 1500", "+ -1"]],
]) {
  test(`shows ${title}`, () => assert.equal(shown(planned, actual), lines));
}

test("counts what it leaves out of a long reordering", () => {
  assert.is(shown(many, many.toReversed()).at(-1), "  and 5988 more");
});

test("cuts long lines down to their difference without splitting a character", () => {
  const lines = shown(`${"🎉".repeat(50)}a`, `${"🎉".repeat(50)}b`, 21);
  assert.equal(lines, ["- …🎉🎉🎉🎉a", "+ …🎉🎉🎉🎉b"]);
});

test.run();
