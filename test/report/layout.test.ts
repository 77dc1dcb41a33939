import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { clipAddress, clipEnd, clipPath, clipStart, padEnd, styleOf, widthOf, wrap } from "../../src/report/layout.js";

const FAMILY = "👨‍👩‍👧";

for (const [clip, text, width, clipped] of [
  [clipEnd, "abcdef", 6, "abcdef"],
  [clipEnd, "abcdefg", 6, "abcde…"],
  [clipEnd, "日本語です", 6, "日本…"],
  [clipEnd, `ab${FAMILY}${FAMILY}c`, 5, `ab${FAMILY}…`],
  [clipEnd, "e\u0301".repeat(4), 4, "e\u0301".repeat(4)],
  [clipEnd, `a${"\u0301".repeat(100_000)}`, 10, "…"],
  [clipStart, "abcdefg", 4, "…efg"],
  [clipStart, "x🎉🎉🎉", 4, "…🎉"],
  [clipAddress, 'module.net["east"].google_compute_subnetwork.private[0]', 36, 'net["east"].…subnetwork.private[0]'],
  [clipAddress, 'module.net["east"].google_compute_subnetwork.private[0]', 26, 'net["east"].…work.…vate[0]'],
  [clipAddress, 'aws_iam_role.ci["a.very-long-key-of-team-blue"]', 24, '…e.ci["…y-of-team-blue"]'],
  [clipAddress, "module.west.data.aws_ami.module", 26, "west.data.aws_ami.module"],
  [clipPath, "/v1/projects/demo/routers/edge", 16, "…/routers/edge"],
  [clipPath, "/v1/日本語/日本語", 10, "…/日本語"],
]) {
  test(`${clip.name} cuts ${text.slice(0, 30)} to ${width} columns`, () => assert.is(clip(text, width), clipped));
}

test("padding counts columns", () => assert.is(padEnd("日本", 6), "日本  "));

test("a command in backticks stays on one line", () => {
  assert.equal(wrap("Report it with `--format markdown` today.", 28), ["Report it with", "`--format markdown` today."]);
});

test("no cut or break splits a character, loses text or passes the width", () => {
  const texts = fc.array(fc.constantFrom("a", "b.", " ", "日", "🎉", "𝒳", FAMILY), { maxLength: 60 });
  const property = fc.property(texts, fc.integer({ min: 10, max: 30 }), (parts, width) => {
    const text = parts.join("");
    const lines = wrap(text, width);
    assert.is(lines.join("").replaceAll(" ", ""), text.replaceAll(" ", ""));
    for (const line of [...lines, clipEnd(text, width), clipStart(text, width)])
      assert.ok(line.isWellFormed() && widthOf(line) <= width, line);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("colour is the caller's choice, whatever standard output is", () => {
  assert.equal([styleOf(80, true).red("x"), styleOf(80, false).red("x")], ["\x1b[31mx\x1b[39m", "x"]);
});

test.run();
