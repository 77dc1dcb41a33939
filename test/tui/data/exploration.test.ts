import { PassThrough } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Exploration } from "../../../src/tui/data/exploration.js";
import { until } from "../../support/process.js";
import { sample, textOf } from "../../support/samples.js";
import { driver } from "../../support/tui.js";

const NAT = "google-nat-colour";

test("fills while live input is read, and the end of the log is followed", async () => {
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

test.run();
