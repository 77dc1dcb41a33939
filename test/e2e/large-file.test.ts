import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PLAN_ENTRY } from "../../src/ingest/plan/recorded.js";
import { Log } from "../support/logs.js";
import { start } from "../support/process.js";
import { SAMPLES, sample, textOf } from "../support/samples.js";

// A single large file is read in a second thread. Adding an empty file makes the main thread read it instead.
const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
const ROUTINE = "2025-01-01T00:00:00.000Z [TRACE] statemgr.Filesystem: nothing to do\n".repeat(130_000);
const ALL = SAMPLES.flatMap(({ paths }) => paths.map(textOf)).join("\n");

/** Makes the CLI see two cores on any machine, and prints a line when it starts a thread. */
const PRELOAD = `
  require("node:os").availableParallelism = () => 2;
  require("node:module").syncBuiltinESMExports();
  process.on("worker", () => console.error("thread started"));`;

async function run(name, content, ...args) {
  writeFileSync(join(folder, name), content);
  const started = start([...args, name], {
    cwd: folder,
    env: { NO_COLOR: undefined, NODE_OPTIONS: "--require ./preload.cjs" },
  });
  const code = await started.end();
  assert.is(started.stderr.includes("thread started"), !args.includes("empty.log"));
  return { code, stdout: started.stdout, stderr: started.stderr.replace("thread started\n", "") };
}

test.before(() => {
  writeFileSync(join(folder, "empty.log"), "");
  writeFileSync(join(folder, "preload.cjs"), PRELOAD);
});
test.after(() => rmSync(folder, { recursive: true }));

test("a plan that is recorded in the log is used in either thread", async () => {
  const { paths, options } = sample("google-nat-saved-plan");
  const members = JSON.stringify(JSON.parse(textOf(options.plan))).slice(1, -1);
  const record = ["{", members, "}"].map((line) => `2025-01-01T00:00:00.000Z${PLAN_ENTRY}${line}\n`).join("");
  for (const others of [[], ["empty.log"]]) {
    const { stdout } = await run("saved.log", record + ROUTINE + textOf(paths[0]), "--format", "json", ...others);
    assert.is(JSON.parse(stdout).findings[0].evidence.find(({ role }) => role === "planned").line, 2);
  }
});

test("every sample gives the same findings and coverage in either thread", async () => {
  const deep = new Log().request("PUT", "/secrets/a", "[".repeat(1000)).text;
  const [threaded, plain] = [
    await run("all.log", ROUTINE + deep + ALL, "--all", "--format", "json"),
    await run("all.log", ROUTINE + deep + ALL, "--all", "--format", "json", "empty.log"),
  ].map(({ stdout }) => JSON.parse(stdout));
  assert.ok(plain.findings.length > 100);
  assert.equal(threaded.findings, plain.findings);
  assert.equal(threaded.coverage, { ...plain.coverage, files: plain.coverage.files.slice(0, 1) });
  assert.match(JSON.stringify(threaded.coverage.notes), "the deepest levels of a body");
});

test("http lists the same requests, with the same secrets hidden, in either thread", async () => {
  const threaded = await run("all.log", ROUTINE + ALL, "http", "--format", "ndjson");
  const plain = await run("all.log", ROUTINE + ALL, "http", "--format", "ndjson", "empty.log");
  assert.match(plain.stdout, "REDACTED-");
  assert.ok(threaded.stdout === plain.stdout);
  assert.is(threaded.stderr, "");
});

test("redact hides the same text in either thread", async () => {
  const [threaded, plain] = [
    await run("all.log", ROUTINE + ALL, "redact"),
    await run("all.log", ROUTINE + ALL, "redact", "empty.log"),
  ];
  assert.match(plain.stdout, "REDACTED-");
  // The placeholder numbers depend on which of two overlapping secrets is found first.
  const unnumbered = ({ stdout }) => stdout.replace(/REDACTED-\d+/g, "REDACTED");
  assert.ok(unnumbered(threaded).trimEnd() === unnumbered(plain).trimEnd());
});

test("the configuration's secret names reach the reading thread", async () => {
  writeFileSync(join(folder, "config.json"), JSON.stringify({ secretNames: ["handshake"] }));
  const log = new Log().request("PUT", "/a", { handshake: "open-sesame-41" }).request("GET", "/b/open-sesame-41").text;
  const { stdout } = await run("named.log", ROUTINE + log, "http", "--method", "GET", "--config", "config.json");
  assert.match(stdout, "/b/REDACTED-1");
});

test("a large file that is binary or not a log is rejected like a small one", async () => {
  for (const [content, cause] of [
    [Buffer.alloc(9e6), "is binary"],
    ["lorem ipsum\n".repeat(800_000), "contains no Terraform, OpenTofu or Pulumi log"],
  ]) {
    const { code, stderr } = await run("other.log", content);
    assert.is(code, 2);
    assert.match(stderr, `other.log ${cause}`);
  }
});

test("a large truncated gzip file is reported as cut off", async () => {
  const { stdout } = await run("cut.log.gz", gzipSync(ROUTINE, { level: 0 }).subarray(0, 1e6), "--format", "json");
  assert.match(stdout, "The compressed log is cut off");
});

test.run();
