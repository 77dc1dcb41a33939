import { test } from "uvu";
import * as assert from "uvu/assert";
import { Exploration } from "../../../src/tui/data/exploration.js";
import { Log } from "../../support/logs.js";
import { sourceOf } from "../../support/scan.js";
import { driver, openSample } from "../../support/tui.js";

const NAT = "google-nat-colour";
const ERRORS = "google-errors-and-vanished";

test("the timeline marks retries and failures, and can put the slowest first", async () => {
  const ui = (await openSample(ERRORS)).press("3");
  assert.match(ui.text(), /queue\[0\] +create +1.0s +━+r━+\n/);
  assert.match(ui.text(), /router.lab +create +361ms +━+✗\n/);
  assert.match(ui.press("o").selected(), "queue[0]");
});

test("sorting twice restores the order by start time, even with several files", async () => {
  const first = new Log().begin().console("", "", "").apply("acme_widget.first", "Create").end();
  const second = new Log("2025-01-02T00:00:00Z").begin().apply("acme_widget.second", "Create").end();
  const data = new Exploration({});
  await data.read([first, second].map(({ text }, part) => ({ ...sourceOf(text, `${part}.log`), size: undefined })));
  const ui = driver(data).press("3");
  const before = ui.text();
  assert.match(before, /widget.first.*\n.*widget.second/);
  assert.is(ui.press("o", "o").text(), before);
});

test("a resource that has a finding is marked, and its healthy refresh is not", async () => {
  const text = (await openSample(NAT)).press("3").text();
  assert.match(text, /^ ✗ google_compute_router_nat.edge +update/m);
  assert.match(text, /^ {3}google_compute_router_nat.edge +refresh/m);
});

test("Enter on a resource's request opens the exchange, even if a search hides it, and Esc comes back", async () => {
  const ui = (await openSample(ERRORS)).press("2", "/", ..."status:429", "enter");
  const chosen = ui.press("3", "l", "l", "j").selected();
  assert.match(chosen, "801 GET");
  assert.match(ui.press("enter").text(), /Requests \(20\)[\s\S]*› ?801 GET[\s\S]*─ Response · 200/);
  assert.is(ui.press("escape").selected(), chosen);
});

test.run();
