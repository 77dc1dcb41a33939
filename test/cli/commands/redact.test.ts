import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { dumped, gist, logged, obeyedIn } from "../../support/redact.js";
import { cli, scanText } from "../../support/scan.js";

const dir = mkdtempSync(join(tmpdir(), "tflog-scan-"));
test.after(() => rmSync(dir, { recursive: true }));

test("reads standard input twice, and leaves no copy of it", () => {
  const spool = mkdtempSync(join(dir, "spool-"));
  const input = logged("early made-up-9f3k", "token=made-up-9f3k");
  const { status, stdout } = cli(["redact"], { input, env: { TMPDIR: spool, TEMP: spool } });
  assert.equal([status, stdout, readdirSync(spool)], [0, logged("early REDACTED-1", "token=REDACTED-1"), []]);
});

test("a secret of one file is hidden in the others, and each starts on a line of its own", () => {
  writeFileSync(join(dir, "one.log"), "early made-up-9f3k");
  writeFileSync(join(dir, "two.log"), logged("token=made-up-9f3k"));
  assert.is(
    cli(["redact", "one.log", "two.log"], { cwd: dir }).stdout,
    `early REDACTED-1\n${logged("token=REDACTED-1")}`,
  );
});

test("standard output holds no command that a CI runner obeys, and scans as the log does", async () => {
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

test("says when the input is empty or no log", () => {
  assert.is(cli(["redact"], { input: "" }).status, 2);
  const { status, stdout, stderr } = cli(["redact"], { input: "token=made-up-9f3k\n" });
  assert.equal([status, stdout], [0, "token=REDACTED-1\n"]);
  assert.match(stderr, /is no log/);
});

test("past the limit on secrets it writes nothing, and neither does a listing", () => {
  const lines = Array.from({ length: 18 }, (_, index) => dumped("POST /a", `token=${index}`.padEnd(2 ** 20, "k")));
  writeFileSync(join(dir, "many.log"), lines.join(""));
  for (const args of [["redact"], ["http", "--format", "ndjson"]]) {
    const { status, stdout, stderr } = cli([...args, "many.log"], { cwd: dir });
    assert.equal([status, stdout], [2, ""]);
    assert.match(stderr, /too many secrets/);
  }
});

test.run();
