import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { styleOf } from "../../src/report/layout.js";
import { renderText } from "../../src/report/text.js";
import { changeLog, scanChange } from "../support/logs.js";
import { finished as cli, sideBySide } from "../support/process.js";
import { ROOT, SAMPLES, sample, textOf } from "../support/samples.js";
import { scanText } from "../support/scan.js";

const [NAT] = sample("google-nat-colour").paths;
const [HEALTHY] = sample("google-nat-fixed").paths;
const spawning = sideBySide(test);
const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
test.after(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const textReport = (report) => [...renderText(report, styleOf(80, false))].join("");

spawning("exits 1 on a finding and 0 on a healthy run", async () => {
  const [faulty, healthy] = [await cli([NAT]), await cli([HEALTHY])];
  assert.equal([faulty.status, healthy.status], [1, 0]);
  assert.match(faulty.stdout, /✗ sent +true .*:461\n +PATCH .*nats\[0\]\.enableDynamicPortAllocation/);
  assert.match(healthy.stdout, "No problems found");
});

spawning("standard input, plain or gzip, gives the same findings as a file", async () => {
  const findings = (result) =>
    JSON.stringify(JSON.parse(result.stdout).findings, (key, value) => (key === "file" ? undefined : value));
  const expected = findings(await cli([NAT, "--format", "json"]));
  for (const input of [readFileSync(NAT), gzipSync(readFileSync(NAT))])
    assert.is(findings(await cli(["--format", "json"], { input })), expected);
});

spawning("ndjson has a line for each finding and one for the coverage", async () => {
  const lines = (await cli([NAT, "--format", "ndjson"])).stdout.trim().split("\n").map(JSON.parse);
  assert.equal(
    lines.map((line) => line.cause ?? line.coverage.requests),
    ["sent-wrong", 8],
  );
});

spawning("FORCE_COLOR turns colour on, and NO_COLOR overrides it", async () => {
  const coloured = async (env) => (await cli([NAT], { env })).stdout.includes("\x1b[");
  assert.equal(
    [
      await coloured({}),
      await coloured({ FORCE_COLOR: "1", NO_COLOR: "" }),
      await coloured({ FORCE_COLOR: "1", NO_COLOR: "1" }),
    ],
    [false, true, false],
  );
});

const BAD_INPUT = [
  ["a missing file", () => [join(folder, "none.log")], "does not exist"],
  ["a folder", () => [folder], "is a folder"],
  ["an empty file", () => [file("empty.log", "")], "is empty"],
  [
    "a binary file",
    () => [file("binary.log", Buffer.from(Array.from({ length: 600 }, (_, index) => (index * 7) % 256)))],
    "is binary",
  ],
  [
    "unrelated text",
    () => [file("prose.txt", "Dear diary,\nnothing happened.\n")],
    "contains no Terraform, OpenTofu or Pulumi log or output",
  ],
  ["a binary plan", () => [NAT, "--plan", file("tfplan", "PK\x03\x04\0\0")], "terraform show -json"],
  ["a state as the plan", () => [NAT, "--plan", file("state.json", '{"values":{}}')], "a state, not a plan"],
  [
    "a plan that is cut off",
    () => [NAT, "--plan", file("cut.json", '{"resource_changes":[')],
    "not one whole JSON document",
  ],
  [
    "a plan of the wrong shape",
    () => [NAT, "--plan", file("odd.json", '{"resource_changes":[{"address":1,"change":{"actions":[]}}]}')],
    "resource_changes/0/address must be string",
  ],
  ["a folder with no protocol dumps", () => [NAT, "--proto-dir", folder], "holds no protocol dumps"],
  ["a misspelt flag", () => [NAT, "--formt"], "Did you mean --format?"],
  ["an unknown rule", () => ["explain", "nope"], "unknown rule"],
];
for (const [name, args, cause] of BAD_INPUT) {
  spawning(`${name} gives a one-line error and exit code 2`, async () => {
    const { status, stdout, stderr } = await cli(args());
    assert.equal([status, stdout, stderr.split("\n").length], [2, "", 2]);
    assert.match(stderr, cause);
  });
}

spawning("a plan in UTF-16 is read", async () => {
  const { paths, options } = sample("google-backend-drain-silent");
  const plan = file("plan16.json", Buffer.from(`\ufeff${textOf(options.plan)}\r\n`, "utf16le"));
  assert.match((await cli([...paths, "--plan", plan])).stdout, "backend[0].capacity_scaler");
});

test("a log that is cut off gives the findings so far, and says where it ends", async () => {
  const lines = textOf(NAT).split("\n");
  const { findings, coverage } = await scanText(lines.slice(0, 500).join("\n"));
  const cutOff = ({ notes }) => notes.find(({ code }) => code === "cut-off");
  assert.equal([findings, cutOff(coverage).line], [[], 500]);
  const packed = gzipSync(lines.join("\n") + textOf(HEALTHY));
  const cut = await scanText(packed.subarray(0, -300));
  assert.is(cut.findings[0].cause, "sent-wrong");
  assert.match(cutOff(cut.coverage).message, "compressed log is cut off");
});

test("every sample's report fits 80 columns, except for code that is meant to be pasted", async () => {
  for (const { paths, options } of SAMPLES) {
    const report = await scanText(paths.map(textOf), { ...options, all: true });
    const pasted = report.findings.flatMap(({ remedy }) => remedy?.split("\n") ?? []).map((line) => line.trim());
    assert.equal(
      textReport(report)
        .split("\n")
        .filter((line) => line.length > 80 && !pasted.includes(line.trim())),
      [],
    );
  }
});

test("long values are shown as a diff", async () => {
  const policy = (action) =>
    JSON.stringify(JSON.stringify({ Version: "2012-10-17", Statement: [{ Effect: "Allow", Action: action }] }));
  const text = textReport(
    await scanChange({
      problems: [`.policy: was cty.StringVal(${policy("read")}), but now cty.StringVal(${policy("write")})`],
    }),
  );
  assert.match(text, '- Statement[].Action: "read"\n    + Statement[].Action: "write"');
});

spawning("control characters in a log do not reach the terminal", async () => {
  const log = file(
    "hostile.log",
    changeLog({
      problems: [String.raw`.tags["\x1b]0;a\a"]: was cty.StringVal("\u009b2J"), but now cty.StringVal("\u202eb")`],
    }),
  );
  for (const format of ["text", "json"])
    assert.not.match((await cli([log, "--format", format])).stdout, /[\x07\x1b\x9b\u202e]/);
});

spawning("http lists, filters and shows requests", async () => {
  const listed = async (...filter) =>
    (await cli(["http", NAT, "--format", "ndjson", ...filter])).stdout.split("\n").filter(Boolean).length;
  assert.equal(
    [
      await listed(),
      await listed("--method", "patch"),
      await listed("--status", "4xx,500"),
      await listed("--address", "google_compute_router_nat.*"),
    ],
    [8, 1, 0, 5],
  );
  assert.match(
    (await cli(["http", NAT])).stdout,
    /461 PATCH .*routers\/edge +200 +\d+ms google_compute_router_nat\.edge/,
  );
  assert.match((await cli(["http", NAT, "--line", "461"])).stdout, '"enableDynamicPortAllocation": true');
});

spawning("--version and --help succeed", async () => {
  assert.match((await cli(["--version"])).stdout, /^\d+\.\d+\.\d+\n$/);
  const help = await cli(["--help"]);
  assert.equal([help.status, help.stdout.includes("Examples:")], [0, true]);
});

test("start-up imports none of the live-input code except the pipe guard", () => {
  // The bundle contains every module, but evaluates a dynamically imported module only when it is needed.
  const loaded = new Set();
  const load = (path) => {
    if (loaded.has(path)) return;
    loaded.add(path);
    const imports = readFileSync(path, "utf8").matchAll(/^(?:import|export) (?!type )[^";(]*"(\.[^"]+)\.js";$/gm);
    for (const [, imported] of imports) load(join(path, "..", `${imported}.ts`));
  };
  load(join(ROOT, "src/cli/main.ts"));
  const modules = [...loaded].map((path) => relative(join(ROOT, "src/live"), path));
  assert.equal(modules.filter((name) => !name.startsWith("..")).sort(), [
    "pipe/ends.ts",
    "pipe/hand-over.ts",
    "pipe/processes.ts",
    "stdin.ts",
    "stop-signals.ts",
  ]);
});

test.run();
