import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { consoleClassifier } from "../src/live/classifier.js";
import { savedPlanOf } from "../src/live/run/saved-plan.js";
import { setUp } from "../src/live/run/setup.js";
import { start } from "./support/process.js";
import { sample, textOf } from "./support/samples.js";
import { cli } from "./support/scan.js";

const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
const temp = join(folder, "temp");
mkdirSync(temp);
test.after(() => rmSync(folder, { recursive: true }));
test.after.each(() => assert.equal(readdirSync(temp), []));

/** Writes a program that stands in for a CLI. `script` may call `log(text)` and `say(text)`. */
function standIn(name, script) {
  const prelude = `const fs = require("node:fs"), { env, argv } = process;
    const log = (text) => fs.appendFileSync(env.TF_LOG_PATH, text), say = (text) => fs.writeFileSync(1, text);`;
  writeFileSync(join(folder, name), `#!${process.execPath}\n${prelude}\n${script}`, { mode: 0o755 });
  return join(folder, name);
}

/** A sample as a script that writes its console and its log apart, as fast as it can. */
function replay(name) {
  const isConsole = consoleClassifier();
  const lines = textOf(sample(name).paths[0]).split("\n");
  return lines.map((line) => `${isConsole(line) ? "say" : "log"}(${JSON.stringify(`${line}\n`)});`).join("\n");
}

const settings = (env = {}) => ({ cwd: folder, env: { TMPDIR: temp, TF_LOG: "", TF_LOG_PATH: "", ...env } });
const run = (args, env = {}) => cli(["run", "-f", "json", ...args], settings(env));
const verdicts = ({ stdout }) =>
  JSON.parse(stdout).findings.map(({ rule, address, attribute, cause }) => [rule, address, attribute, cause]);

for (const name of ["google-nat-colour", "google-firewall-open-silent", "google-errors-and-vanished"]) {
  test(`finds in ${name} what its mixed log gives, though its plan and its log come apart`, () => {
    const result = run(["--", standIn("terraform", replay(name)), "apply"]);
    assert.equal(verdicts(result).sort(), verdicts(cli(["-f", "json", ...sample(name).paths])).sort());
    assert.is(result.status, 1);
    assert.match(result.stderr, "Plan:");
    assert.not.match(result.stderr, "[DEBUG]");
  });
}

test("reads a saved plan with `show -json`, which logs nothing", () => {
  const { options } = sample("google-nat-saved-plan");
  const show = `if (argv[2] === "show") { if (!env.TF_LOG) say(fs.readFileSync(${JSON.stringify(options.plan)})); process.exit(); }`;
  const program = standIn("tofu", `${show}\n${replay("google-nat-saved-plan")}`);
  writeFileSync(join(folder, "tfplan"), "PK");
  const [finding] = JSON.parse(run(["--", program, "apply", "tfplan"], { TF_LOG: "DEBUG" }).stdout).findings;
  assert.is(finding.evidence.find(({ role }) => role === "planned").file, "tfplan");
});

test("knows a saved plan from the value of a flag", () => {
  const path = join(folder, "named");
  writeFileSync(path, "");
  assert.equal(savedPlanOf([`-chdir=${folder}`, "apply", "-no-color", "named"]).show, [
    `-chdir=${folder}`,
    "show",
    "-json",
    "named",
  ]);
  for (const args of [["apply"], ["apply", "-var-file", path], ["apply", "-var", "a=b"], ["plan", "-out", path]])
    assert.is(savedPlanOf(args), undefined);
});

test("keeps the user's TF_LOG_PATH, and reads only what this run adds", () => {
  const earlier = textOf(sample("google-nat-logfile").paths[0]);
  writeFileSync(join(folder, "own.log"), earlier);
  const result = run(["--", standIn("terraform", replay("google-nat-fixed")), "apply"], { TF_LOG_PATH: "own.log" });
  assert.equal([result.status, verdicts(result)], [0, []]);
  const kept = readFileSync(join(folder, "own.log"), "utf8");
  assert.ok(kept.startsWith(earlier) && kept.slice(earlier.length).includes("PATCH"));
});

test("--save keeps a log that gives the same report", () => {
  const result = run(["--save", "run.log", "--", standIn("terraform", replay("google-nat-colour")), "apply"]);
  assert.is(cli(["-f", "json", "run.log"], settings()).stdout, result.stdout);
});

test("the command's own failure wins", () => {
  const program = standIn("terraform", `${replay("google-nat-colour")}\nprocess.exitCode = 7;`);
  assert.is(run(["--", program, "apply"]).status, 7);
  assert.is(run(["--", standIn("silent", "process.kill(process.pid, 'SIGKILL');")]).status, 137);
});

test("says in one line that a command is missing or logged nothing", () => {
  const [missing, silent] = [run(["--", "no-such-terraform"]), run(["--", standIn("silent", "")])];
  assert.equal([missing.status, silent.status], [2, 2]);
  assert.match(missing.stderr, /^tflog-scan: no-such-terraform was not found.*\n$/);
  assert.match(silent.stderr, /^tflog-scan: .* wrote no log.*\n$/);
});

test("starts nothing if a flag is wrong", () => {
  const { status, stderr } = run(["--plan", "missing.json", "--", standIn("terraform", "say('started');")]);
  assert.is(status, 2);
  assert.not.match(stderr, "started");
});

test("shows a prompt, and leaves its answer to the command", async () => {
  const script = `say("  Enter a value: "); process.stdin.once("data", (answer) => { say("got " + answer); process.exit(3); });`;
  const running = start(["run", "--", standIn("terraform", script)], settings());
  await running.sees("stderr", "Enter a value: ");
  assert.is(await running.end("yes\n"), 3);
  assert.match(running.stderr, "Enter a value: got yes\n");
});

for (const [whom, sign] of [
  ["us alone", 1],
  ["the whole group", -1],
]) {
  test(`an interrupt sent to ${whom} reaches the command exactly once`, async () => {
    const script = `process.on("SIGINT", () => say("interrupted\\n")); process.stdin.on("end", () => process.exit(5)).resume(); say("ready\\n");`;
    const running = start(["run", "--", standIn("terraform", script)], { ...settings(), detached: true });
    await running.sees("stderr", "ready");
    process.kill(sign * running.child.pid, "SIGINT");
    await running.sees("stderr", "interrupted");
    await sleep(1_200);
    assert.is(await running.end(), 5);
    assert.is(running.stderr.split("interrupted").length, 2);
  });
}

test("reads Terragrunt's own output, without the debug messages that it turned on", () => {
  const { paths, options } = sample("aws-terragrunt-sg-silent");
  const script = `if (env.TG_LOG_LEVEL === "debug" && !env.TF_LOG_PATH) say(${JSON.stringify(textOf(paths[0]))});`;
  const result = run(["--plan", options.plan, "--", standIn("terragrunt", script), "apply"]);
  assert.equal(verdicts(result), verdicts(cli(["-f", "json", "--plan", options.plan, ...paths])));
  assert.match(result.stderr, "Apply complete!");
  assert.not.match(result.stderr, /DEBUG|TF_LOG/);
});

test("says that Terragrunt's units cannot be kept apart in one TF_LOG_PATH", () => {
  const program = standIn("terragrunt", replay("google-nat-fixed"));
  assert.match(run(["--", program, "run-all", "apply"], { TF_LOG_PATH: "units.log" }).stderr, "cannot be told apart");
});

test("has Pulumi write its gRPC log", () => {
  const [path] = sample("pulumi-diff-replace-ndjson").paths;
  const script = `say("Updating (dev)\\n"); fs.copyFileSync(${JSON.stringify(path)}, env.PULUMI_DEBUG_GRPC);`;
  const result = run(["--", standIn("pulumi", script), "up"]);
  assert.equal(verdicts(result), verdicts(cli(["-f", "json", path])));
  assert.match(result.stderr, "Updating (dev)");
});

test("raises the log's level, and never lowers it", () => {
  const levels = (given) => {
    const { env } = setUp(["tofu"], given, folder);
    return [env.TF_LOG, env.TF_LOG_PROVIDER];
  };
  assert.equal(levels({ TF_LOG: "warn", TF_LOG_PROVIDER: "off" }), ["DEBUG", undefined]);
  assert.equal(levels({ TF_LOG: "trace", TF_LOG_PROVIDER: "JSON" }), ["trace", "JSON"]);
});

test.run();
