import { test } from "uvu";
import * as assert from "uvu/assert";
import { excerpt, highlighted } from "../../../src/report/search/highlight.js";
import { Query } from "../../../src/report/search/query.js";

const termsOf = (text) => new Query(text).wanted;
const mark = (text) => `«${text}»`;

test("highlights overlapping matches once, and skips negated terms", () => {
  assert.is(highlighted("abcd cd ef", termsOf("abc cd !ef"), mark), "«abcd» «cd» ef");
});

test("highlights a match across colour codes, and restores the colour after it", () => {
  assert.is(highlighted("a\x1b[32mbc\x1b[39m", termsOf("ab"), mark), "«a»\x1b[32m«b»\x1b[32mc\x1b[39m");
});

for (const [line, shown] of [
  ["needle and a long tail after it", "needle and a lo…"],
  [`${"x".repeat(50)}needle${"y".repeat(50)}`, "…xxxneedleyyyyy…"],
  [`${"x".repeat(50)}needle`, "…xxxxxxxxxneedle"],
]) {
  test(`keeps the match visible in ${shown}`, () => assert.is(excerpt(line, termsOf("needle"), 16), shown));
}

test.run();
