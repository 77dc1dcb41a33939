import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { DIALECTS } from "../../../src/ingest/dialects/index.js";
import { FRAMINGS, framed, trafficOf } from "../framing/framings.js";
import { CALL, FORMATS } from "./formats.js";

for (const [name, { dialects, messages, read = CALL }] of Object.entries(FORMATS)) {
  test(`${name} is read the same in every framing`, () => {
    const got = Object.keys(FRAMINGS).map((framing) => [
      framing,
      trafficOf(framed([...messages, ...messages], framing)),
    ]);
    const wrong = got.filter(([, traffic]) => traffic.join() !== [...read, ...read].join());
    assert.equal(
      wrong.map(([framing, traffic]) => `${framing}: ${traffic.join(" | ")}`),
      [],
    );
  });

  test(`${name} is read by its own dialect`, () => {
    const taken = new Set();
    const watched = DIALECTS.map((dialect) => ({
      ...dialect,
      read: (entry, outlet) => dialect.read(entry, outlet) && Boolean(taken.add(dialect.name)),
    }));
    trafficOf(framed(messages), watched);
    assert.equal([...taken], dialects);
  });
}

for (const name of [
  "google",
  "azurerm",
  "azuread",
  "scaleway",
  "oci",
  "hcloud",
  "cloudflare 5",
  "databricks",
  "resty",
]) {
  test(`${name} is read from a paste with prose around it`, () => {
    const paste = ["It fails like this:", ...FORMATS[name].messages, "Any idea why?"].join("\n");
    assert.equal(trafficOf(paste), CALL);
  });
}

test("every dialect has a format here and a row in the docs", () => {
  const tested = Object.values(FORMATS).flatMap(({ dialects }) => dialects);
  const page = readFileSync(new URL("../../../docs/internals/dialects.md", import.meta.url), "utf8");
  const names = DIALECTS.map(({ name }) => name);
  assert.equal(
    names.filter((name) => !tested.includes(name) || !page.includes(`\`${name}\``)),
    [],
  );
});

test("the example in the docs matches the source of the scaleway dialect", () => {
  const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
  assert.ok(read("docs/internals/dialects.md").includes(read("src/ingest/dialects/scaleway.ts")));
});

test.run();
