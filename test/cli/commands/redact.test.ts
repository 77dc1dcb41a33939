import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { dumped, gist, logged, obeyedIn } from "../../support/redact.js";
import { cli, scanText } from "../../support/scan.js";

const dir = mkdtempSync(join(tmpdir(), "tflog-scan-"));
test.after(() => rmSync(dir, { recursive: true }));

test("redacts a secret's earlier use in standard input, and leaves no temporary file", () => {
  const spool = mkdtempSync(join(dir, "spool-"));
  const input = logged("early made-up-9f3k", "token=made-up-9f3k");
  const { status, stdout } = cli(["redact"], { input, env: { TMPDIR: spool, TEMP: spool } });
  assert.equal([status, stdout, readdirSync(spool)], [0, logged("early REDACTED-1", "token=REDACTED-1"), []]);
});

test("a secret found in one file is hidden in the others, and each file starts on a new line", () => {
  writeFileSync(join(dir, "one.log"), "early made-up-9f3k");
  writeFileSync(join(dir, "two.log"), logged("token=made-up-9f3k"));
  assert.is(
    cli(["redact", "one.log", "two.log"], { cwd: dir }).stdout,
    `early REDACTED-1\n${logged("token=REDACTED-1")}`,
  );
});

test("standard output contains no CI runner commands, and gives the same findings as the original log", async () => {
  const log = `${dumped("POST /a", '{"note":"##[error]x"}')}::add-mask::x\n  ::set-output name=a::b\n##[error]Error: no quota\n::1 localhost\n`;
  const { stdout } = cli(["redact"], { input: log });
  assert.equal([obeyedIn(log).length, obeyedIn(stdout)], [4, []]);
  assert.match(stdout, "::1 localhost");
  const [before, after] = await Promise.all([scanText(log), scanText(stdout)]);
  assert.equal(after.findings.map(gist), before.findings.map(gist));
  assert.equal([before.findings.length, JSON.parse(after.exchanges[0].request_body)], [1, { note: "##[error]x" }]);
  cli(["redact", "-o", "kept.log"], { input: log, cwd: dir });
  assert.is(readFileSync(join(dir, "kept.log"), "utf8"), log);
});

test("refuses to write over its input", () => {
  writeFileSync(join(dir, "own.log"), logged("token=made-up-9f3k"));
  const { status, stderr } = cli(["redact", "own.log", "-o", join(dir, "own.log")], { cwd: dir });
  assert.is(status, 2);
  assert.match(stderr, /is also an input/);
  assert.is(readFileSync(join(dir, "own.log"), "utf8"), logged("token=made-up-9f3k"));
});

test("reports input that is empty or is not a log", () => {
  assert.is(cli(["redact"], { input: "" }).status, 2);
  const { status, stdout, stderr } = cli(["redact"], { input: "token=made-up-9f3k\n" });
  assert.equal([status, stdout], [0, "token=REDACTED-1\n"]);
  assert.match(stderr, /is not a Terraform, OpenTofu or Pulumi log/);
});

test("redact and http write nothing when a log exceeds the limit on secrets", () => {
  const lines = Array.from({ length: 18 }, (_, index) => dumped("POST /a", `token=${index}`.padEnd(2 ** 20, "k")));
  writeFileSync(join(dir, "many.log"), lines.join(""));
  for (const args of [["redact"], ["http", "--format", "ndjson"]]) {
    const { status, stdout, stderr } = cli([...args, "many.log"], { cwd: dir });
    assert.equal([status, stdout], [2, ""]);
    assert.match(stderr, /too many secrets/);
  }
});

test.run();
