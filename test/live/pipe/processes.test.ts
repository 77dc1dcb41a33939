import { test } from "uvu";
import * as assert from "uvu/assert";
import { HAS_PROC, listedByPs, processOf, runsInPipeline } from "../../../src/live/pipe/processes.js";

const [SHELL, OTHER] = [2 ** 23, 2 ** 23 + 1];
const tableWith = (other, parent = SHELL) => [
  { pid: SHELL, parent: 0, group: SHELL, command: "sh" },
  { pid: process.pid, parent, group: 7, command: "node tflog-scan run -- tofu apply" },
  { pid: OTHER, parent: SHELL, group: 7, ...other },
];

for (const [command, isRun] of [
  ["tofu apply", true],
  ["/usr/bin/terraform -chdir=a destroy -auto-approve", true],
  ["aws-vault exec dev -- terragrunt run --all -- apply", true],
  ["pulumi up", true],
  ["terraform state list", false],
  ["tail -f terraform/apply.log", false],
  ["find terraform -name apply.log", false],
]) {
  test(`\`${command}\` in our pipeline is ${isRun ? "a" : "not a"} run`, () => {
    assert.equal(runsInPipeline([], tableWith({ command })), isRun ? [OTHER] : []);
  });
}

test("a run in another job, or a run that started this process, counts only if it writes to our pipe", () => {
  for (const table of [tableWith({ command: "tofu apply", group: 8 }), tableWith({ command: "tofu apply" }, OTHER)])
    assert.equal([runsInPipeline([], table), runsInPipeline([OTHER], table)], [[], [OTHER]]);
});

test("`ps` lists this process as /proc does", () => {
  const { command, ...listed } = listedByPs().find(({ pid }) => pid === process.pid);
  assert.match(command, "node");
  assert.is(listed.parent, process.ppid);
  if (HAS_PROC) assert.equal(listed, processOf(process.pid));
});

test.run();
