import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MultiStringMatcher } from "../../src/redact/matcher.js";

test("the matcher finds what a plain search finds", () => {
  const words = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength, size: "max" });
  const property = fc.property(fc.array(words(6, 12), { maxLength: 4 }), words(0, 200), (forms, text) => {
    const matcher = new MultiStringMatcher();
    for (const form of forms) matcher.add(form, form);
    const covered = Array(text.length).fill(false);
    matcher.search(text, (_, start, end) => Boolean(covered.fill(true, start, end)));
    const expected = Array(text.length).fill(false);
    for (let at = 0; at < text.length; at++)
      for (const form of forms) if (text.startsWith(form, at)) expected.fill(true, at, at + form.length);
    assert.equal(covered, expected);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test.run();
