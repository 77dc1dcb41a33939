import { test } from "uvu";
import * as assert from "uvu/assert";
import { blocksIn } from "../../../src/report/sources/blocks.js";
import { inFolder, pretty } from "../../support/redact.js";

const linesIn = (files) =>
  inFolder(files, () =>
    Object.fromEntries([...blocksIn(".")].map(([name, { file, line }]) => [name, `${file}:${line}`])),
  );

test("finds top-level blocks, and ignores look-alikes in comments, strings and heredocs", () => {
  const lines = [
    '\ufeffresource "demo_thing" "first" {}',
    '# resource "demo_thing" "commented" {',
    "/*",
    'resource "demo_thing" "blocked" {',
    "*/",
    "resource demo_thing bare {",
    '  url  = "https://a.test/*}"',
    "  text = <<-EOT",
    'resource "demo_thing" "quoted" {',
    "  EOT",
    "  data {",
    "  }",
    "}",
    'data "demo_thing" "bare" {',
    "}",
  ];
  const expected = {
    "demo_thing.first": "main.tf:1",
    "demo_thing.bare": "main.tf:6",
    "data.demo_thing.bare": "main.tf:14",
  };
  for (const end of ["\n", "\r\n"]) assert.equal(linesIn({ "main.tf": lines.join(end) }), expected);
});

test("reads JSON and OpenTofu's files, and skips overrides and broken files", () => {
  const files = {
    "a.tf.json": pretty({ resource: { demo_thing: { one: { name: "two" }, two: {} } } }),
    "b.tofu": 'module "net" {\n  source = "./net"\n}',
    "b_override.tf": 'module "net" {}',
    "c.tf.json": "{ broken",
  };
  assert.equal(linesIn(files), {
    "demo_thing.one": "a.tf.json:4",
    "demo_thing.two": "a.tf.json:7",
    "module.net": "b.tofu:1",
  });
});

test("in JSON, a block is found at its own key, also inside lists", () => {
  const resource = [{ demo_a: { one: { two: { text: '"two": {' } }, two: [{}] } }, { demo_b: { one: {} } }];
  const json = { locals: { resource: { demo_c: { one: {} } } }, resource, module: { net: { source: "./net" } } };
  const text = JSON.stringify(json, null, 1);
  const lineOf = (start) => `a.tf.json:${text.split("\n").findLastIndex((line) => line.trim().startsWith(start)) + 1}`;
  assert.equal(linesIn({ "a.tf.json": text }), {
    "demo_a.one": "a.tf.json:12",
    "demo_a.two": lineOf('"two": ['),
    "demo_b.one": lineOf('"one"'),
    "module.net": lineOf('"net"'),
  });
  assert.is(
    inFolder({ "a.tf.json": text }, () => blocksIn(".").get("module.net").source),
    "./net",
  );
});

test.run();
