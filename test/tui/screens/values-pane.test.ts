import { test } from "uvu";
import * as assert from "uvu/assert";
import { Exploration } from "../../../src/tui/data/exploration.js";
import { changeLog, planJson } from "../../support/logs.js";
import { sourceOf } from "../../support/scan.js";
import { driver } from "../../support/tui.js";

const LONG = "a description that is far too long for its column, ending in zebra";
const after = { name: "w1", size: 20, description: LONG, tier: "gold", pin: "k3x9" };

async function open(width = 80) {
  const data = new Exploration({});
  const plan = planJson({ before: { name: "w1", size: 10 }, after, after_sensitive: { pin: true } });
  await data.scan.loadPlan(sourceOf(plan, "plan.json"));
  const body = { name: "w1", size: 10, description: LONG };
  const log = changeLog({ sent: { ...body, tier: "gold", pin: "k3x9" }, returned: body });
  await data.read([{ ...sourceOf(log), size: undefined }]);
  return driver(data, { width }).press("3");
}

test("each attribute shows its four values, and is marked as faulty, unchecked (with the reason) or confirmed", async () => {
  const text = (await open(200)).text();
  assert.match(text, /ATTRIBUTE +PLANNED +SENT +RETURNED +STORED *\n [✗!] size +20 +10 +10 +-/);
  assert.match(text, /\? tier +"gold" +"gold" .*the value was sent/);
  assert.match(text, /✓ name +"w1" +"w1" +"w1" +-/);
});

test("Enter expands an attribute, and Enter on one of its values opens the log line", async () => {
  const ui = (await open()).press("l", "enter");
  assert.match(ui.text(), /planned +20.*\n +sent +10 +size, test.log:5\n +returned +10.*\n +stored +not in the log/);
  assert.match(ui.press("j", "j", "enter").selected(), /^ +5 /);
});

test("Enter on a resource's finding opens it", async () => {
  const ui = (await open()).press("l", "G");
  assert.match(ui.selected(), "size: the provider sent the old value");
  assert.match(ui.press("enter").text(), /─ Findings[\s\S]*✗ sent +10/);
});

test("a search finds a resource by a value, and expands the value if its column hides the match", async () => {
  const ui = (await open()).press("/", ..."zebra", "enter");
  assert.match(ui.text(), "Resources (1)");
  assert.ok(ui.marked().includes("zebra"));
});

test("a sensitive value is neither shown, copied nor found, however short", async () => {
  const ui = (await open(200)).press("l", "Y");
  assert.match(ui.view.copied, /pin +\S/);
  assert.not.match(ui.view.copied + ui.text(), "k3x9");
  assert.match(ui.press("/", ..."k3x9").text(), "Nothing matches");
});

test.run();
