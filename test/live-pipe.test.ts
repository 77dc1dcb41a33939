import {
  appendFileSync,
  closeSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { start } from "./support/process.js";
import { sample, textOf } from "./support/samples.js";
import { cli } from "./support/scan.js";

const [NAT] = sample("google-nat-colour").paths;
const LOG = textOf(NAT);
const COMPLETION = LOG.indexOf("\n", LOG.indexOf("Modifications complete")) + 1;
const PROMPT = "  \x1b[1mEnter a value:\x1b[0m \x1b[0m";
/** Far more than a pipe holds, so it can be written only if it is read. */
const FLOOD = "2026-01-01T00:00:00.000Z [TRACE] statemgr.Filesystem: unlocking\n".repeat(40_000);
const FINDING = "error  value-mismatch  google_compute_router_nat.edge\n  enable_dynamic";

const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
test.after(() => rmSync(folder, { recursive: true }));

test("a pipe gives the report of a file, and the console on standard error", () => {
  const [piped, named] = [cli(["-f", "json"], { input: LOG }), cli(["-f", "json", NAT])];
  assert.is(piped.stdout, named.stdout.replaceAll(NAT, "<stdin>"));
  assert.is(piped.status, 1);
  assert.match(piped.stderr, "Apply complete! Resources: 0 added, 1 changed, 0 destroyed.");
});

test("--quiet passes nothing on, and neither does a file on standard input", () => {
  const fd = openSync(NAT, "r");
  const results = [cli(["--quiet"], { input: LOG }), cli([], { stdio: [fd, "pipe", "pipe"] })];
  closeSync(fd);
  for (const { stdout, stderr } of results) assert.equal([stdout.includes(FINDING), stderr], [true, ""]);
});

for (const args of [[], ["http"], ["stats"]]) {
  test(`the prompt is shown before its line ends, and once, by tflog-scan ${args}`, async () => {
    const scan = start(args);
    await scan.write(`2026-01-01T00:00:00.000Z [INFO]  Terraform version: 1.9.8\nDo you want to?\n${PROMPT}`);
    await scan.sees("stderr", `Do you want to?\n${PROMPT}`);
    await scan.end("\nApply cancelled.\n");
    assert.match(scan.stderr, `Do you want to?\n${PROMPT}\nApply cancelled.\n`);
  });
}

for (const format of ["text", "ndjson"]) {
  test(`a finding is printed as ${format} while the pipe is open and quiet, and not again`, async () => {
    const scan = start(["-f", format]);
    const [finding, summary] = format === "text" ? [FINDING, "1 error"] : ['"rule":"value-mismatch"', '"coverage"'];
    await scan.write(LOG.slice(0, COMPLETION));
    await scan.sees("stdout", finding);
    assert.not.match(scan.stdout, summary);
    assert.is(await scan.end(LOG.slice(COMPLETION)), 1);
    assert.is(scan.stdout.split(finding).length, 2);
    assert.match(scan.stdout, summary);
  });
}

test("a JSON report stays one document, and its findings are shown early on standard error", async () => {
  const scan = start(["-f", "json"]);
  await scan.write(LOG.slice(0, COMPLETION));
  await scan.sees("stderr", FINDING);
  await scan.end(LOG.slice(COMPLETION));
  assert.is(JSON.parse(scan.stdout).findings.length, 1);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`reads on after ${signal}`, async () => {
    const scan = start([]);
    await scan.write(LOG.slice(0, LOG.indexOf("Modifying...")));
    await scan.sees("stderr", "Plan:");
    scan.child.kill(signal);
    await scan.sees("stderr", "reading on");
    assert.is(await scan.end(LOG.slice(LOG.indexOf("Modifying...")) + FLOOD), 1);
    assert.equal([scan.writeError, scan.stdout.includes(FINDING)], [undefined, true]);
  });
}

test("reads on when both of its outputs are closed", async () => {
  const scan = start([]);
  scan.child.stdout.destroy();
  scan.child.stderr.destroy();
  assert.is(await scan.end(LOG + FLOOD + LOG + FLOOD), 1);
  assert.is(scan.writeError, undefined);
});

for (const [args, message] of [
  [["--plan", join(folder, "missing.json")], "missing.json does not exist"],
  [["--save", join(folder, "no/such/folder.log")], "cannot be written"],
  [["--formt", "json"], "unknown option"],
  [["tui"], "needs a terminal"],
  [["http", "--plan", join(folder, "missing.json")], "missing.json does not exist"],
]) {
  test(`reads on, and still shows the console, when it says "${message}" to ${args[0]}`, async () => {
    const scan = start(args);
    await scan.write(FLOOD + PROMPT);
    await scan.sees("stderr", PROMPT);
    assert.is(await scan.end(`\n${LOG}${FLOOD}`), 2);
    assert.is(scan.writeError, undefined);
    assert.match(scan.stderr, message);
  });
}

test("binary input is read to its end, and is not passed on", async () => {
  const scan = start([]);
  assert.is(await scan.end(Buffer.alloc(3_000_000)), 2);
  assert.is(scan.writeError, undefined);
  assert.match(scan.stderr, /^tflog-scan: <stdin> is binary.*\n$/);
});

test("--save keeps the bytes in a private file, which the evidence then names", () => {
  const path = join(folder, "saved.log");
  writeFileSync(path, "older", { mode: 0o644 });
  const { stdout } = cli(["--save", "saved.log"], { input: LOG, cwd: folder });
  assert.is(readFileSync(path, "utf8"), LOG);
  assert.is(statSync(path).mode & 0o777, 0o600);
  assert.match(stdout, "saved.log:461");
});

test("--save does not touch a file when there is no pipe to keep", () => {
  const path = join(folder, "kept.log");
  writeFileSync(path, LOG);
  assert.is(cli(["--save", path, path]).status, 2);
  assert.is(readFileSync(path, "utf8"), LOG);
});

test("--follow waits for a file, reports as it grows, and sums up at Ctrl-C", async () => {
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

test.run();
