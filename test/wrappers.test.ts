import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { changeLog } from "./support/logs.js";
import { SAMPLES, sample, textOf } from "./support/samples.js";
import { scanText } from "./support/scan.js";

const eachLine = (change) => (text) => text.replace(/\n$/, "").split("\n").map(change).join("\n").concat("\n");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const ENTRY = /^(?:\x1b\[0m)*\d{4}-\d\d-\d\dT(\d\d:\d\d:\d\d\.\d{3})\S* \[(\w+)\] +(.*)/s;

function throughTerragrunt(line, unit = "app") {
  const [, time, level, message] = ENTRY.exec(line) ?? [];
  if (time) return `\x1b[90m${time}\x1b[0m ${level.padEnd(6)} [${unit}] terraform: TF_LOG: ${message}`;
  return `00:00:00.000 STDERR [${unit}] terraform: ${line}`;
}

/** Each keeps the number of lines, so that evidence must stay on the same line. */
const WRAPPERS = {
  CRLF: eachLine((line) => `${line}\r`),
  BOM: (text) => `\ufeff${text}`,
  "UTF-16 LE with CRLF": (text) => utf16(text.replaceAll("\n", "\r\n")),
  "UTF-16 BE": (text) => utf16(text).swap16(),
  gzip: gzipSync,
  "GitHub Actions and Azure DevOps": eachLine((line) => `2025-03-18T06:12:44.0032170Z ${line}`),
  "gh run view": eachLine((line) => `deploy\tTerraform apply\t2025-03-18T06:12:44.0032170Z ${line}`),
  "GitLab CI": eachLine((line) => `2025-03-18T06:12:44.003217Z 01O ${line}\x1b[0K`),
  Jenkins: eachLine((line) => `[2025-03-18T06:12:44.003Z] ${line}`),
  "Jenkins' clock": eachLine((line) => `06:12:44  ${line}`),
  "docker compose": eachLine((line) => `\x1b[36minfra-1  | \x1b[0m${line}`),
  kubectl: eachLine((line) => `[pod/runner-0/terraform] 2025-03-18T06:12:44.003217001Z ${line}`),
  "a Markdown quote": eachLine((line) => `> ${line}`),
  "older Terragrunt": eachLine((line) => `[/infra/app] ${line}`),
  "blanks at line ends": eachLine((line) => `${line.replace(/\r$/, "")}  `),
  "non-breaking spaces": eachLine((line) =>
    line.length < 5000 ? line.replace(/^ +|(?<=\]) +/g, (spaces) => "\u00a0".repeat(spaces.length)) : line,
  ),
  "mangled boxes": (text) => text.replaceAll("╷", "â•·").replaceAll("│", "â”‚").replaceAll("╵", "â•µ"),
  Terragrunt: eachLine((line) => throughTerragrunt(line)),
};

/** A sample that was recorded in a wrapper can only be given others that real life puts outside that one. */
const WRAPPED = /terragrunt|azure-devops|github-actions|set-element-quoted|gitlab-sections|compose|kubectl/;
const OUTERMOST = /CRLF|BOM|UTF|gzip|Markdown|mangled/;

async function resultOf(texts, options, chunkSize = undefined) {
  const { findings, exchanges } = await scanText(texts, options, chunkSize);
  return {
    findings: findings.map(({ unit, ...finding }) => finding),
    requests: exchanges.map(({ line, method, path, status, address }) => [line, method, path, status, address]),
  };
}

for (const { name, paths, options } of SAMPLES) {
  test(`${name} gives the same result in every wrapper and encoding`, async () => {
    const texts = paths.map(textOf);
    const clean = await resultOf(texts, options);
    for (const [wrapper, wrap] of Object.entries(WRAPPERS)) {
      if (WRAPPED.test(name) && !OUTERMOST.test(wrapper) && /terragrunt/.test(name) === (wrapper === "Terragrunt"))
        continue;
      if (wrapper === "Terragrunt" && (WRAPPED.test(name) || name.startsWith("pulumi"))) continue;
      assert.equal(
        await resultOf(
          texts.map((text) => wrap(text)),
          options,
        ),
        clean,
        wrapper,
      );
    }
  });
}

test("chunk size and line ends never change a result", async () => {
  const small = SAMPLES.filter(({ paths }) => paths.every((path) => textOf(path).length < 60_000));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...small),
      fc.integer({ min: 1, max: 700 }),
      fc.constantFrom("\n", "\r\n"),
      async ({ paths, options }, size, end) => {
        const texts = paths.map(textOf);
        assert.equal(
          await resultOf(
            texts.map((text) => text.replaceAll("\n", end)),
            options,
            size,
          ),
          await resultOf(texts, options),
        );
      },
    ),
    { seed: 3, numRuns: 30 },
  );
});

test("CR alone ends lines in a file that has no LF, and otherwise only redraws one", async () => {
  const text = textOf(sample("google-nat-logfile").paths[0]);
  assert.equal(await scanText(text.replace(/\r?\n/g, "\r")), await scanText(text));
  assert.equal(await scanText(`1%\r2%\r3%\r4%\n${text}`), await scanText(`done\n${text}`));
});

const summary = ({ findings }) =>
  findings.map(({ rule, address, attribute, cause, unit }) => [rule, address, attribute, cause, unit]);

test("a log in a Markdown fence, or indented as a code block, is read", async () => {
  const text = textOf(sample("google-nat-logfile").paths[0]);
  const clean = summary(await scanText(text));
  for (const pasted of [`\`\`\`hcl\n${text}\`\`\`\n`, eachLine((line) => `    ${line}`)(text)]) {
    assert.equal(summary(await scanText(`It does not work:\n\n${pasted}\nThanks.\n`)), clean);
  }
});

test("a wrapper's word that a command failed counts only if nothing else explains it", async () => {
  const rules = async (...lines) => (await scanText(lines.join("\n"))).findings.map(({ rule, unit }) => [rule, unit]);
  const [creating, failed] = ["acme_widget.main: Creating...", "##[error]Process completed with exit code 1."];
  assert.equal(await rules(creating, failed), [["run-failed", undefined]]);
  assert.equal(await rules(creating, "Apply complete! Resources: 1 added, 0 changed, 0 destroyed.", failed), []);
  const own = "00:00:01.000 ERROR  Run failed: 1 error occurred:";
  assert.equal(await rules(throughTerragrunt(creating), own), [["run-failed", undefined]]);
  assert.equal(await rules(throughTerragrunt("Error: no such zone"), own), [["run-failed", "app"]]);
});

test("errors that CI prints again are reported once", async () => {
  const text = textOf(sample("report-github-actions").paths[0]);
  assert.equal(summary(await scanText(text + text)), summary(await scanText(text)));
});

test("Terragrunt's units are kept apart, although their lines and addresses mix", async () => {
  const problems = [".size: was cty.NumberIntVal(9), but now cty.NumberIntVal(5)"];
  const [one, other] = [5, 9].map((size) => changeLog({ sent: { size }, returned: { size: 5 }, problems }).split("\n"));
  const mixed = one.flatMap((line, index) => [
    throughTerragrunt(line, "one"),
    throughTerragrunt(other[index], "other"),
  ]);
  assert.equal(
    (await scanText(mixed.join("\n"))).findings.map(({ unit, cause }) => [unit, cause]),
    [
      ["one", "sent-wrong"],
      ["other", "api-changed"],
    ],
  );
});

test("an excerpt may keep its entry's first line, or lose its banner, blank lines or the warning's time", async () => {
  const text = textOf(sample("report-excerpt-patch-and-warning").paths[0]);
  const title =
    "2023-01-09T08:14:50.000Z [INFO]  provider.terraform-provider-google_v4.39.0_x5: 2023/01/09 08:14:50 [DEBUG] Google API Request Details:\n";
  const untimed = (excerpt) => excerpt.replace(/^\S+ \[WARN\] +/m, "");
  const titled = text.replace("---[", `${title}---[`);
  for (const excerpt of [
    titled,
    untimed(titled),
    untimed(text),
    text.replace(/---\[.*\n/, ""),
    text.replaceAll("\n\n", "\n"),
    text.replace(/^ +/gm, ""),
  ]) {
    assert.equal(
      (await scanText(excerpt)).findings.map(({ cause }) => cause),
      ["sent-wrong"],
      excerpt,
    );
  }
});

test("an excerpt's request is inferred only if no other warned resource fits it", async () => {
  const text = textOf(sample("report-excerpt-patch-and-warning").paths[0]);
  const [finding] = (await scanText(text)).findings;
  assert.equal(
    [finding.inferred, finding.returned, finding.evidence.some(({ role }) => role === "returned")],
    [true, undefined, false],
  );
  const second = text.slice(text.indexOf("And near the end")).replace(".main,", ".other,");
  assert.equal(
    (await scanText(text + second)).findings.map(({ cause }) => cause),
    ["unknown", "unknown"],
  );
});

test.run();
