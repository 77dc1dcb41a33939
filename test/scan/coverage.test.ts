import { test } from "uvu";
import * as assert from "uvu/assert";
import { exitCodeOf } from "../../src/cli/results.js";
import { styleOf } from "../../src/report/layout.js";
import { renderText } from "../../src/report/text.js";
import { changeLog, Log, planJson, scanChange } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const textOf = (report) => [...renderText(report, styleOf(200, false))].join("");
const SIZE = { before: { size: 20 }, after: { size: 50 }, sent: { size: 50 } };
const CREATE = { before: null, after: { size: 50, seed: "abcdef" }, sent: { size: 50, seed: "abcdef" } };

for (const [name, change, verdict, headline] of [
  ["every value came back", { ...SIZE, returned: { size: 50 } }, "clean", "No problems found"],
  ["a value came back wrong", { ...SIZE, returned: { size: 20 } }, "findings", "1 error"],
  [
    "only the name came back",
    { ...SIZE, returned: { name: "w1" } },
    "inconclusive",
    "Nothing found, but the change could not be checked",
  ],
  [
    "one value of two came back after a create",
    { ...CREATE, returned: { name: "w1", size: 50 } },
    "clean",
    "No problems found",
  ],
  [
    "an update's other value appears in no response, but the state has it in another case",
    {
      before: {},
      after: { size: 50, seed: "Abcdef" },
      sent: { size: 50 },
      returned: { name: "w1", size: 50 },
      problems: ['.seed: was cty.StringVal("Abcdef"), but now cty.StringVal("abcdef")'],
    },
    "clean",
    "No problems found",
  ],
  [
    "one value of two came back after an update",
    { ...CREATE, before: {}, returned: { name: "w1", size: 50 } },
    "inconclusive",
    "Nothing found, but 1 of 2 planned values could not be checked",
  ],
  [
    "a value is only probably the same",
    { before: { tier: "a" }, after: { tier: "Gold" }, sent: { tier: "Gold" }, returned: { tier: "gold" } },
    "inconclusive",
    "Nothing found, but the change",
  ],
  ["there is no plan", { sent: { size: 50 }, returned: { size: 50 } }, "inconclusive", "Nothing found, but the change"],
]) {
  test(`${name}: ${verdict}`, async () => {
    const report = await scanChange(change);
    assert.is(report.coverage.verdict, verdict);
    assert.match(textOf(report), `\n${headline}`);
    const codes = ["warning", "inconclusive"].map((failOn) => exitCodeOf(report, { failOn }));
    assert.equal(codes, [Number(verdict === "findings"), Number(verdict !== "clean")]);
  });
}

test("a healthy log that is cut off is not clean", async () => {
  const log = changeLog({ ...SIZE, returned: { size: 50 } }).replace(/.*plugin process exited.*\n/, "");
  assert.match(
    textOf(await scanText(log, { planJson: planJson(SIZE) })),
    "Nothing found, but the log ends before the run does",
  );
});

test("a failed run is not clean, even if its error is ignored", async () => {
  const log = new Log()
    .begin()
    .apply("acme_widget.main", "Delete")
    .entry("ERROR", 'vertex "acme_widget.main" error: no')
    .end();
  const { findings, coverage } = await scanText(log.text, {
    config: { ignore: [{ rule: "run-failed", reason: "known" }] },
  });
  assert.equal([findings, coverage.verdict], [[], "inconclusive"]);
});

test("--all lists the values that were not confirmed, each with its reason", async () => {
  const report = await scanChange({ ...CREATE, returned: { size: 50 } }, { all: true });
  assert.equal(
    report.coverage.unchecked_values.map(({ attribute, reason }) => [attribute, reason]),
    [["seed", "the value was sent, but no response contains it"]],
  );
  assert.match(textOf(report), "  the value was sent, but no response contains it\n    acme_widget.main: seed");
});

test("advice never asks for what the capture has", async () => {
  const problems = [
    ".size: was cty.NumberIntVal(50), but now cty.NumberIntVal(20)",
    '.zones: planned set element cty.StringVal("a") does not correlate with any element in actual',
  ];
  const debug = textOf(await scanChange({ ...SIZE, sent: undefined, problems }, { all: true }));
  assert.equal(
    ["TF_LOG=DEBUG", "--plan", "the requests and responses show"].filter((phrase) => debug.includes(phrase)),
    [],
  );
  const console =
    "acme_widget.main: Modifying...\nacme_widget.main: Modifications complete after 1s\nApply complete!\n";
  assert.match(textOf(await scanText(console, { planJson: planJson(SIZE) })), "capture with TF_LOG=DEBUG");
});

test("harmless warnings are grouped by reason and by type", async () => {
  const log = new Log().begin();
  for (const address of ["acme_widget.a", "acme_widget.b", "acme_gadget.c"])
    log.apply(address).warn(['.note: was null, but now cty.StringVal("")'], address);
  const output = textOf(await scanText(log.end().text, { all: true }));
  assert.match(
    output,
    "3 times\n  harmless: the two values mean the same, and differ only in format\n    acme_widget (2 resources): note\n    acme_gadget.c: note\n",
  );
  const brief = await scanText(log.text);
  assert.equal([brief.coverage.hidden_kinds, textOf(brief).includes("harmless")], [1, false]);
});

test("--all says why a request and a field were matched", async () => {
  const [{ details }] = (await scanChange({ ...SIZE, returned: { size: 20 } }, { all: true })).findings;
  assert.match(
    details.join("\n"),
    /was matched to this resource because .+\nThe sent value was read from size because the field has the attribute's name/,
  );
});

test("a change of a provider that has no API leaves a run clean, and that of another does not", async () => {
  const verdictOn = async (address) =>
    (
      await scanText(
        new Log().begin().apply(address, "Create").console(`${address}: Creation complete after 0s`, "Apply complete!")
          .text,
        {
          planJson: planJson({ address, after: { size: 2 } }),
        },
      )
    ).coverage.verdict;
  assert.equal([await verdictOn("random_widget.a"), await verdictOn("acme_widget.a")], ["clean", "inconclusive"]);
});

test.run();
