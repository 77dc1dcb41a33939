import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { SAMPLES } from "./support/samples.js";
import { pick, scanText } from "./support/scan.js";

const fits = (actual, wanted) => isDeepStrictEqual(pick(actual, wanted), wanted);

for (const { name, paths, options, expected } of SAMPLES) {
  test(`${name}: ${expected.title}`, async () => {
    const { findings, exchanges } = await scanText(
      paths.map((path) => readFileSync(path)),
      options,
    );
    const left = findings.filter(({ severity }) => severity !== "info");
    for (const wanted of expected.findings) {
      const index = left.findIndex((finding) => fits(finding, wanted));
      assert.ok(index >= 0, `missed ${JSON.stringify(wanted)} among ${JSON.stringify(left)}`);
      assert.ok(left[index].evidence.length > 0 && left[index].evidence.every(({ line }) => line > 0));
      left.splice(index, 1);
    }
    const isAllowed = (finding) =>
      expected.findings.some(
        ({ rule, address, attribute }) =>
          finding.remedy && rule !== finding.rule && fits(finding, { address, attribute }),
      ) ||
      finding.restated ||
      expected.allowed?.some(({ why, ...keys }) => fits(finding, keys));
    assert.equal(
      left.filter((finding) => !isAllowed(finding)),
      [],
    );

    if (!expected.http) return;
    if ("count" in expected.http) assert.is(exchanges.length, expected.http.count);
    for (const { names, ...write } of expected.http.writes ?? []) {
      const index = exchanges.findIndex((exchange) => fits(exchange, write));
      assert.ok(index >= 0, `no request like ${JSON.stringify(write)}`);
      exchanges.splice(index, 1);
    }
  });
}

test.run();
