import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log } from "../../support/logs.js";
import { sample, textOf } from "../../support/samples.js";
import { openSample, openText } from "../../support/tui.js";

const NAT = "google-nat-colour";

test("search matches while typing, moves forwards and backwards, wraps around, and says when nothing matches", async () => {
  const ui = (await openSample(NAT)).press("4");
  const lines = textOf(sample(NAT).paths[0]).split("\n");
  const hits = lines.flatMap((line, index) => (line.includes("Refreshing state") ? index + 1 : []));
  const at = (...keys) => Number.parseInt(ui.press(...keys).selected(), 10);
  assert.equal(
    [at("/", ..."refreshing STATE", "enter"), at("n"), at("N"), at("N")],
    [hits[0], hits[1], hits[0], hits.at(-1)],
  );
  assert.match(ui.press("/", ..."zzz").text(), "no match for zzz");
});

test("the level filter keeps whole entries and the console, and search stays within it", async () => {
  const ui = (await openSample(NAT, { height: 120 })).press("4", "p", "v", "v", "v");
  assert.match(ui.text(), /warn and up[\s\S]*\[WARN\][\s\S]*was cty.False, but now cty.True[\s\S]*Apply complete!/);
  assert.not.match(ui.text(), /\[INFO\]|\[DEBUG\]|HTTP\//);
  assert.match(ui.press("/", ..."User-Agent").text(), "no match");
});

test("the log's title shortens a long path to fit the filter and the search", async () => {
  const ui = await openText(textOf(sample(NAT).paths[0]), { name: `${"/folder".repeat(30)}/apply.log` });
  assert.match(
    ui.press("4", "v", "/", ..."zzz").text(),
    /─ …(\/folder)+\/apply.log · debug and up · no match for zzz ─/,
  );
});

test("the resource filter keeps a resource's requests, even though they do not name it", async () => {
  const ui = (await openSample(NAT, { height: 200 })).press("4", "r", ..."compute_subnetwork.edge", "enter");
  assert.match(ui.text(), "GET /compute/v1/projects/demo/regions/us-west1/subnetworks/edge");
  assert.not.match(ui.text(), "GET /compute/v1/projects/demo/regions/us-west1/routers");
  assert.match(ui.press("escape").text(), "Log (642)");
});

test("rows start with the message, and p brings the prefixes back", async () => {
  const ui = (await openText(new Log().begin().plugin("Creating widget").end().text)).press("4", "j", "j", "j");
  assert.match(ui.selected(), /^ 4 00:00:00 D Creating widget/);
  assert.match(ui.press("p").selected(), /^ 4 2025-01-01T00:00:00.020Z \[DEBUG\] provider/);
});

test("a row scrolls to a match far along a long line", async () => {
  const ui = await openText(
    new Log()
      .begin()
      .console(`${"x ".repeat(30_000)}needle and more`)
      .end().text,
  );
  assert.match(ui.press("4", "/", ..."needle", "enter").selected(), "needle");
  assert.equal(ui.marked(), ["needle", "needle"]);
});

test("& keeps the lines that match, and Esc brings the rest back", async () => {
  const ui = await openText(new Log().begin().plugin("red apple", "red wine", "green apple", "blue sky").end().text);
  assert.match(ui.press("4", "&", ..."apple|wine !green", "enter").text(), /Log \(2\)[\s\S]*red apple.*\n.*red wine/);
  assert.match(ui.press("escape").text(), "Log (8)");
});

test.run();
