import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderGithub } from "../../src/report/github.js";
import { hostileReport, inFolder, joined, mismatchLog } from "../support/redact.js";
import { scanText } from "../support/scan.js";

test("log text is escaped in annotations", async () => {
  const lines = joined(renderGithub(await hostileReport()))
    .trimEnd()
    .split("\n");
  assert.equal(
    lines.map((line) => /^::(\w+) [^:]*::/.exec(line)?.[1]),
    ["error", "error", "notice"],
  );
  assert.match(lines.join(), /100%25/);
  assert.not.match(lines.join(), /[\x1b\x9b\r]|##\[/);
  const report = await hostileReport();
  const [finding] = report.findings;
  const evidence = [{ role: "error", file: "a,title=b::c\n", line: 3 }];
  const [first] = inFolder({}, () => [...renderGithub({ ...report, findings: [{ ...finding, evidence }] })]);
  assert.match(first, "::error file=a%2Ctitle=b%3A%3Ac\\n,line=3,title=");
});

test("an annotation points at the resource's block, and mentions the log line", async () => {
  const report = await scanText(mismatchLog("size", "large", "small"));
  const files = { ".git/HEAD": "", "infra/main.tf": '\nresource "demo_thing" "one" {}\n' };
  const [first] = inFolder(files, () => [...renderGithub(report)], "infra");
  assert.match(first, /^::error file=infra\/main.tf,line=2,.*%0AIn the log: infra\/part1.log:\d+%0A/);
});

test("writes the ten annotations that GitHub keeps, lists the rest and says so", async () => {
  const { findings, coverage } = await scanText(mismatchLog("size", "large", "small"));
  const thirteen = Array.from({ length: 13 }, (_, index) => ({ ...findings[0], address: `demo_thing.n${index}` }));
  const report = { findings: thirteen, coverage };
  const lines = inFolder({}, () => [...renderGithub(report)]);
  assert.equal(
    lines.map((line) => line.split(" ")[0]),
    [...Array(10).fill("::error"), ...Array(3).fill("tflog-scan:"), "::notice"],
  );
  assert.match(lines[12], report.findings[12].address);
  assert.match(lines[13], /Not annotated.*3 more errors/);
});

test("a long finding fits the runner's message limit, with the difference and the advice", async () => {
  const long = "a".repeat(9_000);
  const report = await scanText(mismatchLog("size", `${long}-planned`, `${long}-returned`));
  const finding = { ...report.findings[0], details: Array(50).fill(long) };
  const [first] = inFolder({}, () => [...renderGithub({ ...report, findings: [finding] })]);
  const message = decodeURIComponent(first.split("::")[2]);
  assert.ok(message.length <= 4_096, String(message.length));
  for (const part of ["a-returned", "42 more", finding.advice]) assert.match(message, part);
});

test.run();
