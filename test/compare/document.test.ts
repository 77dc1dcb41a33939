import { test } from "uvu";
import * as assert from "uvu/assert";
import { documentOf } from "../../src/compare/document.js";
import { styleOf } from "../../src/report/layout.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { renderText } from "../../src/report/text.js";
import { planJson } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const NESTED = {
  lists: (levels) => "[".repeat(levels) + "]".repeat(levels),
  "spaced lists": (levels) => "[ ".repeat(levels) + "]".repeat(levels),
  objects: (levels) => `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`,
};

for (const [name, nested] of Object.entries(NESTED)) {
  test(`${name} are a document up to 100 levels`, () => {
    assert.equal([documentOf(nested(100)) !== undefined, documentOf(nested(101))], [true, undefined]);
  });

  test(`a string of ${name} 20,000 levels deep is reported as text`, async () => {
    const change = { before: { doc: nested(20_000) }, after: { doc: `${nested(20_000)}\n` } };
    const plan = planJson({ ...change, actions: ["delete", "create"], replace_paths: [["doc"]] });
    const report = await scanText(plan, { proof: true });
    for (const parts of [renderText(report, styleOf(80, false)), renderMarkdown(report)])
      assert.match([...parts].join(""), "forced-replacement");
  });
}

test("brackets inside a string do not count as nesting", () => {
  assert.equal(documentOf(`{"a":"${"[".repeat(200)}"}`), { a: "[".repeat(200) });
});

test.run();
