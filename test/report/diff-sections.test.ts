import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderDiffJson } from "../../src/report/diff-json.js";
import { renderDiffMarkdown } from "../../src/report/diff-markdown.js";
import { renderDiffText } from "../../src/report/diff-text.js";
import { styleOf } from "../../src/report/layout.js";
import { call, compared, get, logOf, put } from "../diff/runs.js";
import { ROOT } from "../support/samples.js";

const textOf = (comparison) => [...renderDiffText(comparison, styleOf(80, false))].join("");
const markdownOf = (comparison) => [...renderDiffMarkdown(comparison)].join("");
const countIn = (text, phrase) => text.split(phrase).length - 1;

test("a difference that many resources share is shown once, and a single resource's separately", async () => {
  const run = (isNew) =>
    Object.fromEntries(
      Array.from({ length: 30 }, (_, index) => [
        `acme_widget.w${index}`,
        [
          call("PUT", `/v1/widgets/w${index}`, { size: isNew && index === 7 ? 2 : 1, managed: isNew || undefined }),
          ...(isNew ? [call("POST", `/v1/widgets/w${index}/labels`, {})] : []),
        ],
      ]),
    );
  const comparison = await compared(run(false), run(true));
  for (const text of [textOf(comparison), markdownOf(comparison)]) {
    assert.equal(
      ["managed", "write added", "and 27 more resources", "size"].map((phrase) => countIn(text, phrase)),
      [1, 1, 1, 1],
    );
    assert.ok(text.indexOf("acme_widget.w7") < text.indexOf("managed"));
  }
});

test("long values are trimmed to the part that differs", async () => {
  const run = (word) => [put({ script: `${"same ".repeat(500)}${word}${" same".repeat(500)}` })];
  const comparison = await compared(run("early"), run("later"));
  for (const text of [textOf(comparison), markdownOf(comparison)]) {
    assert.match(text, /early same[\s\S]*later same/);
    assert.ok(text.length < 1_200);
  }
});

test("control characters and Markdown in log text are escaped", async () => {
  const comparison = await compared([put({ size: 1 })], [put({ size: 1, "\u001b[2J|\n# key": "<img> ``` \u202e" })]);
  assert.not.match(textOf(comparison) + markdownOf(comparison), /[\u001b\u202e]|^# key/m);
  assert.is(
    countIn(
      markdownOf(comparison)
        .split("\n")
        .find((line) => line.includes("img")),
      "|",
    ),
    5,
  );
});

test("every kind of difference fits the schema, and appears in the text and the Markdown", async () => {
  const before = [call("PUT", "/v1/a", { size: 1, etag: "a" }), get({}, "/v1/old")];
  const after = [
    { ...call("PUT", "/v1/A", { size: 2, etag: "b" }, {}, 201), takes: 90_000 },
    call("POST", "/v1/new", {}),
  ];
  const failed = `${logOf(after).replaceAll("1.2.3", "2.0.0")}\nError: it broke\n\n  with acme_widget.main,\n  on main.tf line 1:\n`;
  const comparison = await compared(before, failed, { all: true });
  const json = JSON.parse([...renderDiffJson(comparison)].join(""));
  assert.equal(
    [...new Set(json.differences.map(({ kind }) => kind))],
    ["field", "call", "url", "status", "read", "finding", "time", "version", "noise"],
  );
  const isValid = new Ajv().compile(JSON.parse(readFileSync(join(ROOT, "schemas/diff.schema.json"), "utf8")));
  assert.ok(isValid(json), JSON.stringify(isValid.errors));
  assert.not.ok(isValid({ ...json, differences: [{ kind: "field" }] }));
  for (const phrase of [
    "size",
    "write added",
    "/v1/a",
    "201",
    "read gone",
    "finding added",
    "1m30s",
    "1.2.3 → 2.0.0",
    "noise: a per-request token",
  ])
    for (const text of [textOf(comparison), markdownOf(comparison)]) assert.match(text, phrase);
});

test("possible differences have their own section, a move shows its element, and both fit the schema", async () => {
  const rules = [
    { effect: "drop", port: 22 },
    { effect: "pass", port: 0 },
  ];
  const run = (list, net, size) => [put({ net, list, size }), get({ size })];
  const comparison = await compared(run(rules, "net-0a1b2c3d", 1), run(rules.toReversed(), "net-9f8e7d6c", 2));
  for (const text of [textOf(comparison), markdownOf(comparison)]) {
    assert.match(text, /size.*response differs too.*list.* reordered.*"pass".*Possible differences.*net-0a1b2c3d/s);
    assert.match(text, "Differences: 2 fields, and 1 possible difference");
  }
  const isValid = new Ajv().compile(JSON.parse(readFileSync(join(ROOT, "schemas/diff.schema.json"), "utf8")));
  assert.ok(isValid(JSON.parse([...renderDiffJson(comparison)].join(""))), JSON.stringify(isValid.errors));
  assert.not.match(textOf(await compared([put({ size: 1 })], [put({ size: 2 })])), /possible|response differs/i);
});

test.run();
