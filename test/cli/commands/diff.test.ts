import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT, textOf } from "../../support/samples.js";
import { cli } from "../../support/scan.js";

const cwd = join(ROOT, "samples/pairs/google-nat-dynamic-ports");

test("the example in docs/diff.md is real output, and exits with 1", () => {
  const page = readFileSync(join(ROOT, "docs/diff.md"), "utf8");
  const [, folder, args, output] = /\$ cd (\S+)\n\$ tflog-scan (.+)\n([\s\S]+?)```/.exec(page);
  const { stdout, status } = cli(args.split(" "), { cwd: join(ROOT, folder) });
  assert.equal([stdout, status], [output, 1]);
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
