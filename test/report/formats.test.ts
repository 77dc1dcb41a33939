import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Ajv } from "ajv";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderGithub } from "../../src/report/github.js";
import { renderHar } from "../../src/report/har.js";
import { renderJson } from "../../src/report/json.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { renderSarif } from "../../src/report/sarif.js";
import { gist, joined, mismatchLog, rescanned } from "../support/redact.js";
import { ROOT, SAMPLES, textOf } from "../support/samples.js";
import { scanText } from "../support/scan.js";

const require = createRequire(import.meta.url);
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
const ajv = new Ajv({ strict: false, formats: { uri: URL.canParse, "date-time": true, ipv4: true, ipv6: true } });
ajv.addMetaSchema(require("ajv/dist/refs/json-schema-draft-06.json")).addSchema(Object.values(require("har-schema")));
const REPORT_SCHEMA = readJson("schemas/report.schema.json");
const assertValid = (schema, data) => assert.ok(ajv.validate(schema, data), ajv.errorsText());

for (const { name, paths, options, expected } of SAMPLES) {
  test(`${name}: every format is valid and has no secret, and the Markdown reproduces the findings`, async () => {
    const report = await scanText(paths.map(textOf), { ...options, proof: true });
    const outputs = [
      renderJson(report),
      renderSarif(report),
      renderHar(report.exchanges),
      renderMarkdown(report),
      renderGithub(report),
    ].map(joined);
    const [json, sarif, har] = outputs.slice(0, 3).map((output) => JSON.parse(output));
    assertValid(REPORT_SCHEMA, json);
    const documented = REPORT_SCHEMA.definitions.finding.properties;
    assert.equal(
      json.findings.flatMap(Object.keys).filter((key) => !(key in documented)),
      [],
    );
    assertValid("har.json", har);
    assert.is(har.log.entries.length, report.exchanges.length);
    const [{ tool, results }] = sarif.runs;
    assert.equal(
      results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id),
      json.findings.map(({ rule }) => rule),
    );
    assert.equal(
      (expected.secrets ?? []).filter((secret) => outputs.join("").includes(secret)),
      [],
    );

    if (report.findings.length) assert.equal((await rescanned(report)).sort(), report.findings.map(gist).sort());
    for (const finding of report.findings)
      assert.ok((await rescanned({ ...report, findings: [finding] })).includes(gist(finding)), gist(finding));
  });
}

test("a report of version 1 fits the schema, and a current report has all of its keys", async () => {
  const stored = readJson("test/fixtures/report-v1.json");
  assertValid(REPORT_SCHEMA, stored);
  const current = JSON.parse(joined(renderJson(await scanText(mismatchLog("size", "large", "small")))));
  assert.equal(
    Object.keys(stored.findings[0]).filter((key) => !(key in current.findings[0])),
    [],
  );
  assert.equal(
    Object.keys(stored.coverage).filter((key) => !(key in current.coverage)),
    [],
  );
  assert.not.ok(ajv.validate(REPORT_SCHEMA, { ...stored, findings: [{ rule: "crash" }] }));
});

test.run();
