import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT, sample } from "../support/samples.js";
import { withShell } from "./support/tmux.js";

const [NAT] = sample("google-nat-colour").paths;
const CONSUMER = `
import { diff, requests, scan, stats } from "tflog-scan";

for await (const finding of scan([${JSON.stringify(NAT)}])) {
  const rule: string = finding.rule;
  // @ts-expect-error: this fails to compile only if the types are real.
  const wrong: number = finding.severity;
  console.log(rule, wrong);
}

export async function typed(): Promise<(string | number | null | undefined)[]> {
  const [difference] = (await diff("before.log", "after.log")).differences;
  // @ts-expect-error: only some kinds have a field.
  difference.field;
  const field = difference.kind === "field" ? difference.field : undefined;
  return [field, (await requests("a.log"))[0].status, (await stats("a.log")).resources[0].address];
}
`;

const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
const source = join(folder, "source");

function run(cwd, [program, ...args], status = 0) {
  const result = spawnSync(program, args, { cwd, encoding: "utf8", timeout: 600_000 });
  assert.is(result.status, status, `${program} ${args.join(" ")}\n${result.stdout}\n${result.stderr}`);
  return result.stdout;
}

// Creates a git repository from the working tree, including uncommitted changes.
test.before(() => {
  const filter = (path) => !["node_modules", "dist", ".git"].includes(relative(ROOT, path));
  cpSync(ROOT, source, { recursive: true, filter });
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"];
  for (const step of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-q", "--no-verify", "-m", "Snapshot"],
  ])
    run(source, [...git, ...step]);
});
test.after(() => rmSync(folder, { recursive: true }));

function packed() {
  const name = run(ROOT, ["npm", "pack", "--silent", "--pack-destination", folder]).trim().split("\n").at(-1);
  return join(folder, name);
}

for (const [origin, specifier] of [
  ["a tarball", packed],
  ["a git URL", () => `git+${pathToFileURL(source)}`],
]) {
  test(`when installed from ${origin}, scan, explain, the terminal UI and typed imports all work`, async () => {
    const project = join(folder, origin.replaceAll(" ", "-"));
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{ "type": "module", "private": true }');
    run(project, ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", specifier()]);

    const files = readdirSync(join(project, "node_modules/tflog-scan"), { recursive: true });
    assert.equal(
      files.filter((file) => /^(?:tests?|samples|bench\w*|scripts|src)\b|\.(?:test\.\w+|log|gz)$/.test(file)),
      [],
    );

    const bin = join(project, "node_modules/.bin/tflog-scan");
    assert.match(run(project, [bin, NAT], 1), "the provider sent the old value");
    assert.match(run(project, [bin, "explain", "value-mismatch"]), /^# value-mismatch/);

    writeFileSync(join(project, "consumer.ts"), CONSUMER);
    const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
    const tsc = [join(ROOT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2023"];
    run(project, [...tsc, ...types, "consumer.ts"]);
    assert.is(run(project, [process.execPath, "consumer.js"]), "value-mismatch error\n");

    await withShell({ cwd: project }, async (shell) => {
      await shell.start(`node_modules/.bin/tflog-scan tui "${NAT}"`);
      await shell.sees(/1 Findings \(1\)[\s\S]*✗ sent/);
      shell.keys("q");
      assert.equal(await shell.codes(), [1]);
    });
  });
}

test.run();
