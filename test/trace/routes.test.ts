import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Routes } from "../../src/trace/routes.js";
import { Log, planJson } from "../support/logs.js";
import { SAMPLES } from "../support/samples.js";
import { scanText } from "../support/scan.js";

/** Creates of one type with the same plan. The first are healthy, and the last gets `returned`. */
async function lastOf(after, healthy, returned) {
  const log = new Log().begin();
  const changes = [healthy, healthy, returned].map((body, index) => {
    const [address, name] = [`acme_widget.all[${index}]`, `w${index}`];
    log
      .apply(address, "Create")
      .request("PUT", `/v1/widgets/${name}`, { ...after, name })
      .response(204);
    log.request("GET", `/v1/widgets/${name}`).response(200, body(name));
    return { address, after: { ...after, name } };
  });
  const { findings, coverage } = await scanText(log.end().text, { planJson: planJson(...changes) });
  return [findings.map(({ attribute }) => attribute), coverage.confirmed_values];
}

const object = (fields) => (name) => ({ name, ...fields });

test("a known field confirms the planned value, and no other", async () => {
  assert.equal(await lastOf({ size: 50 }, object({ size: 50 }), object({ size: 50 })), [[], 3]);
  assert.equal(await lastOf({ size: 50 }, object({ size: 50 }), object({ size: 20 })), [["size"], 2]);
});

test("a field that only the faulty response has is still found", async () => {
  assert.equal(await lastOf({ open: false }, object({}), object({ open: true })), [["open"], 0]);
});

test("a value at the known index does not confirm another element", async () => {
  const rule = (name, port) => ({ name, port });
  const rules = [rule("first", 22), rule("second", 443)];
  const [attributes] = await lastOf(
    { rules },
    object({ rules }),
    object({ rules: [rule("second", 22), rule("first", 443)] }),
  );
  assert.equal(attributes, ["rules[0].port", "rules[1].port"]);
});

test("another object in a listing is not taken for the written one", async () => {
  const listing = (others, size) => (name) => ({ widgets: [...others, { name, size }] });
  assert.equal(await lastOf({ size: 50 }, listing([], 50), listing([{ name: "w9", size: 50 }], 20)), [["size"], 2]);
});

test("the samples give the same findings and counts with routes and without", async () => {
  const { screen } = Routes.prototype;
  const scanSamples = async (replacement) => {
    Routes.prototype.screen = replacement;
    const reports = {};
    try {
      for (const { name, paths, options } of SAMPLES) {
        const { findings, coverage } = await scanText(
          paths.map((path) => readFileSync(path)),
          { ...options, all: true },
        );
        reports[name] = { findings, coverage };
      }
    } finally {
      Routes.prototype.screen = screen;
    }
    return reports;
  };
  const used = { confirmed: 0, withoutField: 0 };
  const withRoutes = await scanSamples(function (...args) {
    const screening = screen.apply(this, args);
    for (const key of Object.keys(used)) used[key] += screening[key].size;
    return screening;
  });
  assert.ok(used.confirmed > 0 && used.withoutField > 0, "the samples use both kinds of route");
  assert.equal(await scanSamples(() => ({ confirmed: new Map(), withoutField: new Map() })), withRoutes);
});

test.run();
