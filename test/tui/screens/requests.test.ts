import { test } from "uvu";
import * as assert from "uvu/assert";
import { widthOf } from "../../../src/report/layout.js";
import { plain } from "../../../src/tui/frame.js";
import { Log, PATH } from "../../support/logs.js";
import { openSample, openText } from "../../support/tui.js";

const NAT = "google-nat-colour";

test("a row gives the service and the API's error code at 80 columns", async () => {
  const ui = (await openSample("aws-healthy-update-throttled")).press("2", "/", ..."error:throttling", "enter");
  assert.match(ui.text(), /204 SSM +PutParameter +400 Throttling .*db_password *\n +206 IAM /);
});

test("a search of the bodies says under each row where it matched, and opens the pane there", async () => {
  const ui = (await openSample(NAT)).press("2", "/", ..."dynamicport method:patch", "enter");
  assert.match(ui.text(), /Requests \(1\)[\s\S]*461 PATCH.*\n +request body {2}"enableDynamicPortAllocation": true/);
  assert.equal(ui.marked(), ["DynamicPort", "DynamicPort"]);
});

test("the n key steps through the matches in both panes, and then to the next request", async () => {
  const log = new Log().begin().apply();
  log.request("PUT", PATH, { a: "east-1", b: 1, c: "east-2" }).response(200, { d: "east-3" });
  log.request("GET", PATH).response(200, { e: "east-4" });
  const ui = (await openText(log.end().text)).press("2", "/", ..."east", "enter");
  const visited = [..."nnnnnN"].map((key) => /east-\d|GET/.exec(ui.press(key).selected())[0]);
  assert.equal(visited, ["east-1", "east-2", "east-3", "GET", "east-4", "GET"]);
});

test("a body of wide characters fits its pane to the end, and is copied whole", async () => {
  const lines = Array.from({ length: 200 }, (_, index) => `${index}${"日本語".repeat(20)}`);
  const ui = await openText(new Log().begin().apply().request("PUT", PATH, lines).response(204).end().text);
  for (const keys of [["2", "l"], ["G"]]) {
    const { lines: drawn, width } = ui.press(...keys).boxes()[2];
    assert.match(drawn.join(), "日本語");
    assert.equal(
      drawn.filter((line) => widthOf(plain(line)) > width),
      [],
    );
  }
  assert.equal(JSON.parse(ui.press("Y").view.copied), lines);
});

test("a secret that is found later is hidden in an exchange that was shown before", async () => {
  const ui = await openText(new Log().begin().apply().request("PUT", PATH, { note: "made-up-qz7xk4" }).end().text);
  assert.match(ui.press("2").text(), "qz7xk4");
  ui.data.redactor.search("password=made-up-qz7xk4");
  assert.not.match(ui.text(), "qz7xk4");
});

test("routine headers are hidden until the H key or a search match shows them", async () => {
  const ui = (await openSample(NAT, { width: 200, height: 60 })).press("2");
  assert.match(ui.text(), "4 routine headers");
  assert.not.match(ui.text(), "User-Agent");
  assert.match(ui.press("H").text(), "User-Agent: Terraform");
  assert.match(ui.press("H", "/", ..."gzip", "enter").text(), /^ Accept-Encoding: gzip\n › 3 routine headers/m);
});

test.run();
