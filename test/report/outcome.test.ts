import { test } from "uvu";
import * as assert from "uvu/assert";
import { styleOf } from "../../src/report/layout.js";
import { outcomeText } from "../../src/report/outcome.js";
import { renderText } from "../../src/report/text.js";
import { failed, printed } from "../support/failures.js";
import { changeLog, Log } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const textOf = async (log, options) => [...renderText(await scanText(log, options), styleOf(200, false))].join("");

for (const [commands, expected] of [
  [[], ""],
  [["1 plan failed"], "The plan failed."],
  [
    ["1 apply failed", "2 apply succeeded", "3 output unknown"],
    "The apply (run 1) failed, then the apply (run 2) succeeded.",
  ],
  [["1 init unknown", "1 plan failed", "2 apply succeeded"], "The last of 3 commands (apply, run 2) succeeded."],
  [["1 apply failed a", "1 apply succeeded b"], "The last command in each of 2 units: 1 succeeded, 1 failed."],
])
  test(`the outcome of [${commands}]`, () => {
    const outcomes = commands
      .map((text) => text.split(" "))
      .map(([run, command, outcome, unit]) => ({ run: Number(run), command, outcome, unit }));
    assert.is(outcomeText({ outcomes, runs: 2 }), expected);
  });

test("the latest run's error comes first, and an entry names the runs of all its addresses", async () => {
  const failing = (summary, address) => failed(new Log().begin().apply(address, "Create"), summary, address).end().text;
  const log =
    failing("Too big", "acme_widget.a") + failing("Too red", "acme_widget.b") + failing("Too big", "acme_widget.c");
  assert.match(await textOf(failing("Too old", "acme_widget.d") + log), /Too big.*In runs 2, 4.*Too red.*Too old/s);
});

test("errors that differ only in their instances' names are one entry, and others are not", async () => {
  const entriesOf = async (...summaries) => {
    const log = summaries
      .map((summary, at) => printed(summary, [], `acme_widget.w["${["north", "south"][at]}"]`))
      .join("");
    return (await textOf(log)).match(/^error /gm).length;
  };
  assert.is(await entriesOf("making shop-north (id-1): it is closed", "making shop-south (id-2): it is closed"), 1);
  assert.is(await entriesOf("making shop-north: it is closed", "making shop-south: it is full"), 2);
});

test("a long error keeps its start and its end, and --all has the whole", async () => {
  const log = printed("it failed", ["first", ...Array.from({ length: 400 }, (_, at) => `step${at}`), "culprit"]);
  const has = (text) => ["first", "step200", "culprit"].map((word) => text.includes(word));
  assert.equal(
    [has(await textOf(log)), has(await textOf(log, { all: true }))],
    [
      [true, false, true],
      [true, true, true],
    ],
  );
});

test("the summary says that the other values were not checked, and leaves the counts out beside a finding", async () => {
  const summaryOf = (returned) => textOf(changeLog({ sent: { size: 50, tier: "gold" }, returned }));
  assert.match(await summaryOf({ size: 50 }), "2 sent values: 1 confirmed, 1 not checked");
  assert.not.match(await summaryOf({ size: 20, tier: "gold" }), "sent values");
});

test("the report gives the step that would show more, and --all what could not be checked", async () => {
  const log = changeLog({ sent: { size: 5 }, returned: { size: 5 } });
  const has = (text) => ["add `--plan", "The log has no plan"].map((words) => text.includes(words));
  assert.equal(
    [has(await textOf(log)), has(await textOf(log, { all: true }))],
    [
      [true, false],
      [true, true],
    ],
  );
});

test.run();
