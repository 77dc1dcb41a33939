import { existsSync, linkSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Ajv } from "ajv";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderGithub } from "../src/report/github.js";
import { renderHar } from "../src/report/har.js";
import { renderJson } from "../src/report/json.js";
import { renderMarkdown } from "../src/report/markdown.js";
import { renderSarif } from "../src/report/sarif.js";
import { dumped, mismatchLog } from "./support/redact.js";
import { ROOT, SAMPLES, textOf } from "./support/samples.js";
import { cli, scanText } from "./support/scan.js";

const require = createRequire(import.meta.url);
const text = (pieces) => [...pieces].join("");
const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
const dir = mkdtempSync(join(tmpdir(), "formats-"));
test.after(() => rmSync(dir, { recursive: true }));

const ajv = new Ajv({ strict: false, formats: { uri: URL.canParse, "date-time": true, ipv4: true, ipv6: true } });
ajv.addMetaSchema(require("ajv/dist/refs/json-schema-draft-06.json")).addSchema(Object.values(require("har-schema")));
const REPORT_SCHEMA = readJson("schemas/report.schema.json");
const assertValid = (schema, data) => assert.ok(ajv.validate(schema, data), ajv.errorsText());

const KEYS = [
  "rule",
  "severity",
  "address",
  "attribute",
  "cause",
  "planned",
  "sent",
  "returned",
  "stored",
  "status",
  "to_action",
  "removed",
];
const gist = (finding) => JSON.stringify(KEYS.map((key) => finding[key]));
const rescanned = async (report) => (await scanText(text(renderMarkdown(report)))).findings.map(gist);

for (const { name, paths, options, expected } of SAMPLES) {
  test(`${name}: every format is valid and holds no secret, and the Markdown gives the findings again`, async () => {
    const report = await scanText(paths.map(textOf), { ...options, proof: true });
    const outputs = [
      renderJson(report),
      renderSarif(report),
      renderHar(report.exchanges),
      renderMarkdown(report),
      renderGithub(report),
    ].map(text);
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

test("a report of version 1 fits the schema, and today's has all of its keys", async () => {
  const stored = readJson("test/fixtures/report-v1.json");
  assertValid(REPORT_SCHEMA, stored);
  const current = JSON.parse(text(renderJson(await scanText(mismatchLog("size", "large", "small")))));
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

const HOSTILE = "a | b ``` `c` <img src=x> @team [x](http://e.test) {0} 100%\n::error::x ##[error]y \x1b[2J\x9b\u202e";
const hostileReport = () =>
  scanText(`${mismatchLog("size", HOSTILE, "small")}Error: <b>@team</b> | \`\`\`\`\n\n::add-mask::x\n`, {
    proof: true,
  });

test("log text stays text in Markdown", async () => {
  const markdown = text(renderMarkdown(await hostileReport()));
  assert.not.match(markdown, /[\x1b\x9b\u202e]|^\s*::|##\[/m);
  const outsideFences = markdown.replace(/^(`{3,})text\n[\s\S]*?\n\1$/gm, "");
  assert.not.match(outsideFences, /REQUEST|Error: /);
  for (const row of outsideFences.match(/^\|.*/gm)) assert.is(row.split("|").length, 5, row);
  assert.not.match(outsideFences.replace(/(`+).*?(?<!`)\1(?!`)/g, ""), /<img|<b>|@team|\]\(/);
});

test("log text stays text in annotations", async () => {
  const lines = text(renderGithub(await hostileReport()))
    .trimEnd()
    .split("\n");
  assert.equal(
    lines.map((line) => /^::(\w+) [^:]*::/.exec(line)?.[1]),
    ["error", "error", "notice"],
  );
  assert.match(lines.join(), /100%25/);
  assert.not.match(lines.join(), /[\x1b\x9b\r]/);
  const [finding] = (await hostileReport()).findings;
  const evidence = [{ role: "error", file: "a,title=b::c\n", line: 3 }];
  const [first] = renderGithub({ findings: [{ ...finding, evidence }] });
  assert.match(first, "::error file=a%2Ctitle=b%3A%3Ac\\n,line=3,title=");
});

test("SARIF points at the faulty line, holds no link, and knows a result again in another log", async () => {
  const resultOf = async (log) => JSON.parse(text(renderSarif(await scanText(log)))).runs[0].results[0];
  const log = mismatchLog("size", HOSTILE, "small");
  const [result, later] = [await resultOf(log), await resultOf(`\n\n${log}`)];
  const { artifactLocation, region } = result.locations[0].physicalLocation;
  assert.equal([result.level, artifactLocation.uri], ["error", "part1.log"]);
  assert.match(log.split("\n")[region.startLine - 1], "Response Details");
  assert.match(result.message.text, "[x] (http://e.test) {{0}}");
  assert.equal(later.partialFingerprints, result.partialFingerprints);
});

test("a huge body is cut down to what proves the finding", async () => {
  const filler = Array.from({ length: 3000 }, (_, index) => ({ index, text: "é".repeat(40) }));
  const report = await scanText(mismatchLog("size", "large", "small", { filler }), { proof: true });
  assert.ok(Buffer.byteLength(text(renderMarkdown(report))) < 65_536);
  assert.equal(await rescanned(report), report.findings.map(gist));
});

test("a report of many findings fits GitHub's limit, and counts the rest", async () => {
  const one = mismatchLog("size", "large", "small");
  const report = await scanText(
    Array.from({ length: 300 }, (_, index) => one.replaceAll("one", `n${index}`)).join(""),
    { proof: true },
  );
  const markdown = text(renderMarkdown(report));
  assert.ok(Buffer.byteLength(markdown) < 65_536);
  assert.is((await rescanned(report)).length + Number(/(\d+) more findings did not fit/.exec(markdown)[1]), 300);
});

test("an update that wrote nothing is proved by the read before it", async () => {
  const log = [
    "demo_thing.one: Refreshing state... [id=one]\n",
    dumped("GET /things/one", "", '{"name":"one","size":"small"}'),
    '  # demo_thing.one will be updated in-place\n  ~ resource "demo_thing" "one" {\n        name = "one"\n      ~ size = "small" -> "large"\n    }\n',
    "demo_thing.one: Modifying... [id=one]\ndemo_thing.one: Modifications complete after 0s [id=one]\nApply complete! \n",
  ].join("");
  const report = await scanText(log, { proof: true });
  assert.is(report.findings[0].cause, "not-sent");
  assert.equal(await rescanned(report), report.findings.map(gist));
});

test("--fail-on sets the exit code, and the report stays the same", () => {
  const warned = mismatchLog("size", "large", "small")
    .split("\n")
    .filter((line) => !line.includes("provider."))
    .join("\n");
  const codes = (input) => ["warning", "error", "never"].map((level) => cli(["--fail-on", level], { input }).status);
  assert.equal(codes(warned), [1, 0, 0]);
  assert.equal(codes(mismatchLog("size", "large", "small")), [1, 1, 0]);
  assert.equal(codes("no log"), [2, 2, 2]);
  assert.match(cli(["--fail-on", "never"], { input: warned }).stdout, "value-mismatch");
});

test("--output writes a file, but never an input under any name", () => {
  const log = mismatchLog("size", "large", "small");
  writeFileSync(join(dir, "apply.log"), log);
  linkSync(join(dir, "apply.log"), join(dir, "link.log"));
  const run = (...args) => cli(args, { cwd: dir });
  assert.is(run("apply.log", "-f", "markdown", "-o", "report.md").stdout, "");
  assert.match(readFileSync(join(dir, "report.md"), "utf8"), "PUT /things/one HTTP/1.1");
  assert.is(
    JSON.parse(run("http", "apply.log", "-f", "har").stdout).log.entries[0].request.url,
    "https://api.test/things/one",
  );
  for (const args of [
    ["apply.log", "-o", "link.log"],
    ["http", "apply.log", "-o", "./apply.log"],
    ["report.md", "--plan", "apply.log", "-o", "apply.log"],
    ["apply.log", "-o", "no/such.txt"],
  ]) {
    const { status, stderr } = run(...args);
    assert.equal([status, stderr.split("\n").length], [2, 2], stderr);
  }
  assert.is(readFileSync(join(dir, "apply.log"), "utf8"), log);
  assert.is(run("missing.log", "-o", "none.txt").status, 2);
  assert.not.ok(existsSync(join(dir, "none.txt")));
});

test.run();
