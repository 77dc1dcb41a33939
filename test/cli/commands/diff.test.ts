import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT, textOf } from "../../support/samples.js";
import { cli } from "../../support/scan.js";

const cwd = join(ROOT, "samples/pairs/google-nat-dynamic-ports");

test("the example in docs/reference/diff.md is real output, and exits with 1", () => {
  const page = readFileSync(join(ROOT, "docs/reference/diff.md"), "utf8");
  const [, folder, args, output] = /\$ cd (\S+)\n\$ tflog-scan (.+)\n([\s\S]+?)```/.exec(page);
  const { stdout, status } = cli(args.split(" "), { cwd: join(ROOT, folder) });
  assert.equal([stdout, status], [output, 1]);
});

test("a stored diff of version 1 fits the schema, and today's has all of its keys", () => {
  const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
  const stored = readJson("test/fixtures/diff-v1.json");
  const isValid = new Ajv().compile(readJson("schemas/diff.schema.json"));
  assert.ok(isValid(stored), JSON.stringify(isValid.errors));
  const current = JSON.parse(cli(["diff", "before.log.gz", "after.log.gz", "--format", "json"], { cwd }).stdout);
  const missingKeys = (old, now) => Object.keys(old).filter((key) => !(key in now));
  assert.equal([missingKeys(stored, current), missingKeys(stored.differences[0], current.differences[0])], [[], []]);
});

test("exits with 0 if nothing differs, and reads one log from standard input", () => {
  const input = textOf(join(cwd, "before.log.gz"));
  const { stdout, status } = cli(["diff", "before.log.gz", "-", "--format", "json"], { cwd, input });
  assert.equal([JSON.parse(stdout).differences, status], [[], 0]);
});

test("exits with 2 and names the cause of wrong usage", () => {
  for (const [args, cause] of [
    [["before.log.gz"], "missing required argument 'after'"],
    [["before.log.gz", "none.log"], "none.log"],
    [["before.log.gz", "after.log.gz", "--proto-dir", "."], "diff does not support --proto-dir"],
  ]) {
    const { stderr, status } = cli(["diff", ...args], { cwd });
    assert.is(status, 2);
    assert.match(stderr, cause);
  }
});

test.run();
