import { appendFileSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, Log } from "../support/logs.js";
import { finished as cli, shell, sideBySide, start } from "../support/process.js";
import { sample, textOf } from "../support/samples.js";

const [NAT] = sample("google-nat-colour").paths;
const LOG = textOf(NAT);
const PROMPT = "  \x1b[1mEnter a value:\x1b[0m \x1b[0m";
const FINDING = "error  value-mismatch  google_compute_router_nat.edge\n  enable_dynamic";
const spawning = sideBySide(test);
const COMPLETION = LOG.indexOf("\n", LOG.indexOf("Modifications complete")) + 1;

spawning("a piped log gives the same report as a file, and its console output goes to standard error", async () => {
  const [piped, named] = [await cli(["-f", "json"], { input: LOG }), await cli(["-f", "json", NAT])];
  assert.is(piped.stdout, named.stdout.replaceAll(NAT, "<stdin>"));
  assert.is(piped.status, 1);
  assert.match(piped.stderr, "Apply complete! Resources: 0 added, 1 changed, 0 destroyed.");
});

for (const args of [[], ["http"], ["stats"]]) {
  spawning(`tflog-scan ${args} shows a prompt once, without waiting for a newline`, async () => {
    const scan = start(args);
    await scan.write(`2026-01-01T00:00:00.000Z [INFO]  Terraform version: 1.9.8\nDo you want to?\n${PROMPT}`);
    await scan.sees("stderr", `Do you want to?\n${PROMPT}`);
    await scan.end("\nApply cancelled.\n");
    assert.match(scan.stderr, `Do you want to?\n${PROMPT}\nApply cancelled.\n`);
  });
}

for (const format of ["text", "ndjson"]) {
  spawning(`a finding is printed once as ${format}, while the pipe is still open`, async () => {
    const scan = start(["-f", format]);
    const [finding, summary] = format === "text" ? [FINDING, "1 error"] : ['"rule":"value-mismatch"', '"coverage"'];
    await scan.write(LOG.slice(0, COMPLETION));
    await scan.sees("stdout", finding);
    assert.not.match(scan.stdout, summary);
    assert.is(await scan.end(LOG.slice(COMPLETION)), 1);
    assert.is(scan.stdout.split("value-mismatch").length, 2);
    assert.match(scan.stdout, summary);
  });
}

spawning("an error already shown on the console is omitted from text output, but kept in ndjson", async () => {
  const input = `${ADDRESS}: Creating...\n╷\n│ Error: pq: extension is not available\n│ \n│   with ${ADDRESS},\n│ \n╵\n`;
  const times = ({ stdout, stderr }) => (stdout + stderr).split("extension is not available").length - 1;
  const [text, quiet, records] = await Promise.all([[], ["-q"], ["-f", "ndjson"]].map((args) => cli(args, { input })));
  assert.equal([text.status, times(text), times(quiet), times(records)], [1, 1, 1, 2]);
  assert.match(text.stdout, `The log has no further information about the error of ${ADDRESS} above.`);
});

spawning("a JSON report stays one document, and its findings are shown early on standard error", async () => {
  const scan = start(["-f", "json"]);
  await scan.write(LOG.slice(0, COMPLETION));
  await scan.sees("stderr", FINDING);
  await scan.end(LOG.slice(COMPLETION));
  assert.is(JSON.parse(scan.stdout).findings.length, 1);
});

spawning("--save writes the raw log to a private file, and evidence refers to that file", async (folder) => {
  const path = join(folder, "saved.log");
  writeFileSync(path, "older", { mode: 0o644 });
  const { stdout } = await cli(["--save", "saved.log"], { input: LOG, cwd: folder });
  assert.is(readFileSync(path, "utf8"), LOG);
  assert.is(statSync(path).mode & 0o777, 0o600);
  assert.match(stdout, "saved.log:461");
});

spawning("--save leaves its file unchanged when the input is not a pipe", async (folder) => {
  const path = join(folder, "kept.log");
  writeFileSync(path, LOG);
  assert.is((await cli(["--save", path, path])).status, 2);
  assert.is(readFileSync(path, "utf8"), LOG);
});

spawning("--follow waits for the file, reports as it grows, and prints a summary on Ctrl-C", async (folder) => {
  const path = join(folder, "followed.log");
  const scan = start(["--follow", path]);
  await scan.sees("stderr", "waiting for");
  writeFileSync(path, LOG.slice(0, 20_000));
  appendFileSync(path, LOG.slice(20_000));
  await scan.sees("stdout", FINDING);
  scan.child.kill("SIGINT");
  assert.is(await scan.exit, 1);
  assert.match(scan.stdout, "1 changed resource");
});

spawning("console output is not relayed with --quiet, or when standard input is a file", async () => {
  for (const { stdout, stderr } of [await cli(["--quiet"], { input: LOG }), await shell(`tflog-scan < "${NAT}"`)])
    assert.equal([stdout.includes(FINDING), stderr], [true, ""]);
});

spawning("after log rotation, evidence uses the line numbers of the new file", async (folder) => {
  const path = join(folder, "debug.log");
  writeFileSync(path, LOG.replaceAll("router_nat.edge", "router_nat.older"));
  const scan = start(["--follow", "debug.log", "-f", "ndjson"], { cwd: folder });
  await scan.sees("stdout", "router_nat.older");
  renameSync(path, `${path}.1`);
  writeFileSync(path, LOG);
  await scan.sees("stdout", "router_nat.edge");
  scan.child.kill("SIGINT");
  await scan.exit;
  const [, { evidence }] = scan.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.is(evidence.find(({ role }) => role === "sent").line, 461);
  assert.match(scan.stderr, "debug.log was truncated or replaced after line");
});

spawning("prints what a resource is waiting for under the last console line", async () => {
  const log = new Log().begin().console(`${ADDRESS}: Creating...`).apply(ADDRESS, "Create");
  for (let tries = 0; tries < 4; tries++, log.time += 2_000)
    log.request("POST", "/v1/widgets", { name: "w1" }).response(500, { error: { message: "No capacity" } });
  const scan = start([]);
  await scan.write(`${log.console(`${ADDRESS}: Still creating... [10s elapsed]`).lines.join("\n")}\n`);
  await scan.sees("stderr", `[10s elapsed]\ntflog-scan: ${ADDRESS} is waiting: POST /v1/widgets failed 4 times`);
  await scan.end();
});

test.run();
