import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderMarkdown } from "../../src/report/markdown.js";
import { testFindings } from "../support/failures.js";
import { Log, planJson } from "../support/logs.js";
import { printed } from "../support/plans.js";
import { scanText } from "../support/scan.js";

const replacing = (before, after) => ({
  planJson: planJson({
    before: { key: before },
    after: { key: after },
    actions: ["delete", "create"],
    replace_paths: [["key"]],
  }),
});

const importing = (before, actions = ["delete", "create"], paths = [["seed"]]) =>
  planJson({ before, after: { seed: "s-1" }, actions, replace_paths: paths, importing: { id: "w1" } });
const printedImport = (line, comment = '  # (imported from "w1")') =>
  printed([line], { phrase: "must be replaced" }).toSpliced(1, 0, comment).join("\n");
const IGNORE = "lifecycle {\n  ignore_changes = [seed]\n}";

test("the bug report of a replaced import gives the finding again", async () => {
  for (const plan of [importing({ seed: null }), importing({ seed: "s-1" }, undefined, [])]) {
    const report = await scanText(plan, { proof: true });
    const again = await scanText([...renderMarkdown(report)].join(""));
    assert.equal(
      again.findings.map(({ message }) => message),
      [report.findings[0].message],
    );
  }
});

testFindings([
  [
    "an import that is replaced over a value that it did not read is a warning",
    importing({ seed: null }),
    [{ severity: "warning", attribute: "seed", message: /destroys the object that it imports/, remedy: IGNORE }],
  ],
  [
    "an import that is replaced over a value that the object has is not told to ignore it",
    importing({ seed: "s-2" }),
    [{ severity: "warning", prior: "s-2", remedy: undefined }],
  ],
  ["an import that is updated in place is no finding", importing({ seed: null }, ["update"], []), []],
  [
    "the console shows a replaced import too",
    printedImport('+ seed = "s-1" # forces replacement'),
    [{ remedy: IGNORE }],
  ],
  [
    "a replaced import is a warning although no attribute is marked",
    printedImport('+ seed = "s-1"'),
    [{ rule: "forced-replacement", severity: "warning", attribute: undefined }],
  ],
  [
    "a resource that is moved and replaced is no import",
    printedImport('+ seed = "s-1" # forces replacement', "  # (moved from acme_widget.imported)"),
    [],
  ],
  [
    "a replacement over a spelling is a warning",
    new Log().begin().end().text,
    [{ rule: "forced-replacement", severity: "warning", attribute: "key" }],
    replacing("arn:acme:kms:key/k-1", "k-1"),
  ],
  [
    "a replacement over a real change is not",
    new Log().begin().end().text,
    [],
    replacing("arn:acme:kms:key/k-1", "k-2"),
  ],
]);

test.run();
