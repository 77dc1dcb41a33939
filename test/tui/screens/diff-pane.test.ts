import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log, PATH } from "../../support/logs.js";
import { openSample, openText } from "../../support/tui.js";

test("the diff compares a write with the next read if the write was only acknowledged", async () => {
  const log = new Log().begin().apply();
  log.request("PATCH", PATH, { size: 2, name: "w1", zones: ["a", "b"], gone: 1 }).response(202, { name: "job-7" });
  log.request("GET", PATH).response(200, { widget: { size: 3, name: "w1", zones: ["b", "a"], etag: "x" } });
  const text = (await openText(log.end().text)).press("2", "d").text();
  assert.match(
    text,
    /1 changed, 1 missing.*\n - size: 2\n \+ size: 3\n \? gone: 1 {2}\(not returned\)\n {3}name: "w1"\n {3}zones/,
  );
});

test("a resource's requests and its diff exclude the same address in another Terragrunt unit", async () => {
  const inUnit = (unit, log) =>
    log.lines.map((line) => line.replace(/^\S{11}(\S{12})Z \[(\w+)\] +/, `$1 $2 [${unit}] terraform: TF_LOG: `));
  const read = (log, name, size) => log.request("GET", `/v1/widgets/${name}`).response(200, { size });
  const east = new Log().begin().apply().request("PATCH", "/v1/widgets/east1", { size: 2 }).response(202);
  const written = east.lines.length;
  const own = inUnit("east", read(east, "east1", 2).end());
  const other = inUnit("west", read(new Log().begin().apply(), "west1", 9).end());
  const ui = await openText(`${[...own.slice(0, written), ...other, ...own.slice(written)].join("\n")}\n`);
  assert.match(ui.press("3").selected(), "[east]");
  assert.equal(ui.text().match(/widgets\/\w+/g), ["widgets/east1", "widgets/east1"]);
  const late = await openText(`${[...own, ...other].join("\n")}\n`);
  assert.match(late.press("2", "d").text(), "0 changed, 0 missing");
});

test("the diff matches a form's names and values with those in XML", async () => {
  const ui = await openSample("aws-sqs-sse-not-sent", { width: 200, height: 50 });
  assert.match(
    ui.press("2", "/", ..."CreateQueue uploads", "enter", "d").text(),
    /\n {3}Attribute.VisibilityTimeout: "120"/,
  );
});

test.run();
