import { test } from "uvu";
import * as assert from "uvu/assert";
import { settingOf as hclOf, ignoring } from "../../../src/detectors/remedy/hcl.js";
import { fromJson, UNKNOWN } from "../../../src/model/value.js";

const BLOCK = { isBlock: true, isEditedInPlace: true };
const CHANGE = {
  planned: null,
  shapes: new Map([
    ["spec", BLOCK],
    ["metric", BLOCK],
  ]),
};
const settingOf = (path, value) => hclOf(CHANGE, [{ path, value }]);
const flat = (text) => text.replace(/\s+/g, " ");

test("a value stands inside the blocks and the map around it", () => {
  assert.is(
    flat(settingOf(["spec", 0, "max", { key: "a.b" }], "500m")),
    'spec { max = { # ...and the other entries "a.b" = "500m" } }',
  );
});

test("a text stays text in HCL", () => {
  assert.is(settingOf(["note"], "$" + '{a} %{b} "c"\n\b'), 'note = "$$' + '{a} %%{b} \\"c\\"\\n\\u0008"');
});

test("a document is encoded only where that gives the very same text", () => {
  assert.is(flat(settingOf(["policy"], '{"a":[1]}')), "policy = jsonencode({ a = [1] })");
  assert.is(settingOf(["policy"], '{ "a": 1 }'), 'policy = "{ \\"a\\": 1 }"');
});

test("objects in a list are blocks, without what they leave unset", () => {
  assert.is(
    flat(settingOf(["metric"], fromJson([{ kind: "all", on: false, note: "" }]))),
    'metric { kind = "all" on = false }',
  );
});

test("a list says that the plan hides some of it, and an unknown value gives nothing", () => {
  assert.match(
    settingOf(["nets"], { kind: "list", items: ["a"], partial: true }),
    "# ...and the elements that the plan hides",
  );
  assert.is(settingOf(["nets"], UNKNOWN), undefined);
});

test("ignore_changes names the key", () => {
  assert.is(
    flat(ignoring([["spec", 0, "tags", { key: "a/b" }]])),
    'lifecycle { ignore_changes = [spec[0].tags["a/b"]] }',
  );
});

test.run();
