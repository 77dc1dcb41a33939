import { existsSync, linkSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { exitCodeOf } from "../../src/cli/results.js";
import { mismatchLog } from "../support/redact.js";
import { cli, scanText } from "../support/scan.js";

const dir = mkdtempSync(join(tmpdir(), "tflog-scan-"));
test.after(() => rmSync(dir, { recursive: true }));

test("--fail-on sets the exit code, and the report stays the same", async () => {
  const failed = mismatchLog("size", "large", "small");
  const warned = failed.replace(/^.*provider\..*\n/gm, "");
  const codes = (report) =>
    ["warning", "error", "never"].map((failOn) => exitCodeOf(report, { format: "text", failOn }));
  assert.equal(codes(await scanText(warned)), [1, 0, 0]);
  assert.equal(codes(await scanText(failed)), [1, 1, 0]);
  assert.is(cli(["--fail-on", "never"], { input: "no log" }).status, 2);
  const { status, stdout } = cli(["--fail-on", "never"], { input: warned });
  assert.equal([status, stdout.includes("value-mismatch")], [0, true]);
});

test("--output writes a file, but never overwrites an input under any name", () => {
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

test("with --show-secrets, only the owner can read the output file, even if it already existed", () => {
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
