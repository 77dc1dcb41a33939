import { PassThrough } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Exploration } from "../../../src/tui/data/exploration.js";
import { Log, PATH } from "../../support/logs.js";
import { until } from "../../support/process.js";
import { sample, textOf } from "../../support/samples.js";
import { driver } from "../../support/tui.js";

const NAT = "google-nat-colour";

test("the screens update while live input is read, and G follows the end of the log", async () => {
  const [data, chunks] = [new Exploration({}), new PassThrough()];
  const ui = driver(data);
  const reading = data.watch({ name: "<stdin>", chunks }, {});
  assert.match(ui.text(), "Still reading");
  const log = textOf(sample(NAT).paths[0]);
  const cut = log.indexOf("\n", log.indexOf("Modifications complete")) + 1;
  chunks.write(log.slice(0, cut));
  await until(() => ui.text().includes("✗ sent"), ui.text);
  assert.match(ui.press("4", "G").selected(), "Modifications complete");
  chunks.end(log.slice(cut));
  await reading;
  assert.match(ui.selected(), /^ 642 /);
  assert.match(ui.text(), "Findings (1)");
});

test("a request and its resource are listed while in progress, and are not duplicated when they end", async () => {
  const [data, chunks] = [new Exploration({}), new PassThrough()];
  const ui = driver(data, { width: 120 });
  const reading = data.watch({ name: "<stdin>", chunks }, {});
  const log = new Log().begin().apply("acme_widget.first").request("PUT", "/v1/widgets/first").response(204);
  log.console("acme_widget.first: Modifications complete after 0s [id=first]");
  log.console("acme_widget.main: Modifying... [id=w1]").apply().request("PUT", PATH, { password: "made-up-qz7xk4" });
  chunks.write(log.entry("INFO", "Waiting").text);
  await until(() => /Requests \(2\) +3 Resources \(2\)/.test(ui.text()), ui.text);
  assert.match(ui.press("3", "j").selected(), /… acme_widget.main +update .* PUT \/v1\/widgets\/w1 has no response/);
  assert.match(ui.press("2", "j").text(), /"password": "REDACTED-1"[\s\S]*no response yet/);
  log.lines = [];
  chunks.end(log.response(200, { size: 2 }).end().text);
  await reading;
  assert.match(ui.text(), /Requests \(2\) +3 Resources \(2\)/);
  assert.match(ui.selected(), /widgets\/w1 +200/);
  assert.match(ui.press("3").selected(), /^ +acme_widget.main +update .*━/);
});

test("without console output, a request stops showing as waiting as soon as its response arrives", async () => {
  const [data, chunks] = [new Exploration({}), new PassThrough()];
  const ui = driver(data, { width: 200 }).press("3");
  const reading = data.watch({ name: "<stdin>", chunks }, {});
  const log = new Log().begin().apply().request("PUT", PATH, { size: 2 });
  chunks.write(log.text);
  await until(() => ui.text().includes("has no response"), ui.text);
  log.lines = [];
  chunks.write(log.response(200, { size: 2 }).text);
  await until(() => /no request is pending[\s\S]*widgets\/w1 200/.test(ui.text()), ui.text);
  assert.not.match(ui.text(), "has no response");
  chunks.end();
  await reading;
});

test.run();
