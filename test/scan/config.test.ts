import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Ajv } from "ajv";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkedConfig, loadConfig } from "../../src/scan/config.js";
import { logged, mismatchLog, redactText } from "../support/redact.js";
import { ROOT } from "../support/samples.js";
import { cli, scanText } from "../support/scan.js";

const STORED = join(ROOT, "test/fixtures/config-v1.json");
const dir = mkdtempSync(join(tmpdir(), "config-"));
test.after(() => rmSync(dir, { recursive: true }));

test("the schema is valid", () => {
  const schema = JSON.parse(readFileSync(join(ROOT, "schemas/config.schema.json"), "utf8"));
  assert.ok(new Ajv().validateSchema(schema));
});

test("each key of a version 1 file takes effect", async () => {
  const config = await loadConfig(STORED);
  const scanned = (log) => scanText(log, { config });
  const ignored = await scanned(mismatchLog("labels", "large", "small"));
  assert.equal([ignored.findings, ignored.coverage.ignored], [[], 1]);
  const [aliased] = (await scanned(mismatchLog("size", "large", "small").replaceAll('"size":', '"sku":'))).findings;
  assert.equal([aliased.severity, aliased.evidence.find(({ role }) => role === "sent").field], ["warning", "sku"]);
  assert.not.match(JSON.stringify(await scanned(mismatchLog("door_code", "z9q", "z8q"))), /z[89]q/);
  assert.is(await redactText(logged('{"doorCode":"z9q-17"}'), { config }), logged('{"doorCode":"REDACTED-1"}'));
});

const FAULTS = [
  [{ ignores: [] }, "ignores is not a known key. Use one of $schema, version, ignore,"],
  [JSON.parse('{"__proto__":{}}'), "__proto__ is not a known key"],
  [{ ignore: [{ rule: "crash" }] }, "ignore[0].reason is missing"],
  [{ ignore: [{ rule: "crash", reason: " " }] }, "ignore[0].reason is empty"],
  [{ ignore: [{ reason: "noise" }] }, "ignore[0] would ignore every finding"],
  [{ ignore: [{ rule: "crush", reason: "noise" }] }, "ignore[0].rule has an unknown value. Use one of value-mismatch"],
  [{ severities: { crush: "info" } }, "severities.crush is not the name of a rule"],
  [{ severities: { crash: "fatal" } }, "severities.crash has an unknown value. Use one of error, warning, info"],
  [{ secretNames: "pin" }, "secretNames must be array"],
  [{ secretNames: ["(a+)+"] }, "secretNames[0] is not a valid name"],
  [{ version: 2, later: true }, "version is not 1"],
  [[], "its content must be object"],
];

test("an error names the key", async () => {
  for (const [config, message] of FAULTS)
    assert.match(
      await checkedConfig(config, "c.json").then(() => "accepted", String),
      `InputError: c.json: ${message}`,
    );
});

test("the command reads .tflog-scan.json, or the file that --config names", () => {
  const input = mismatchLog("labels", "large", "small");
  const run = (...args) => cli(args, { cwd: dir, input });
  assert.is(run().status, 1);
  copyFileSync(STORED, join(dir, ".tflog-scan.json"));
  assert.match(run().stdout, "1 ignored by .tflog-scan.json");
  writeFileSync(join(dir, "wide.json"), Buffer.from("\ufeff{}", "utf16le"));
  assert.is(run("--config", "wide.json").status, 1);
  assert.match(run("--config", "none.json").stderr, "none.json does not exist");
  writeFileSync(join(dir, "broken.json"), '{\n"made-up-9f3k",}');
  const { status, stderr } = run("--quiet", "--config", "broken.json");
  assert.is(status, 2);
  assert.match(stderr, /^tflog-scan: broken.json is not valid JSON at line 2\. [^\n]*\n$/, stderr);
});

test.run();
