import { existsSync, linkSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { mismatchLog } from "../support/redact.js";
import { cli } from "../support/scan.js";

const dir = mkdtempSync(join(tmpdir(), "tflog-scan-"));
test.after(() => rmSync(dir, { recursive: true }));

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

test("a file that shows secrets is its owner's alone, even one that was there before", () => {
  writeFileSync(join(dir, "own.log"), mismatchLog("password", "made-up-9f3k", "other-1"));
  for (const name of ["open.txt", "private.txt"]) writeFileSync(join(dir, name), "", { mode: 0o644 });
  const modeOf = (name) => statSync(join(dir, name)).mode & 0o777;
  const before = modeOf("open.txt");
  cli(["own.log", "-o", "open.txt"], { cwd: dir });
  cli(["own.log", "-o", "private.txt", "--show-secrets"], { cwd: dir });
  assert.match(readFileSync(join(dir, "private.txt"), "utf8"), "made-up-9f3k");
  assert.equal([modeOf("open.txt"), modeOf("private.txt")], [before, 0o600]);
});

test.run();
