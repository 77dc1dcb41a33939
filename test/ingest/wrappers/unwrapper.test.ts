import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { SAMPLES, sample, textOf } from "../../support/samples.js";
import { scanText } from "../../support/scan.js";
import { assertSameIn, eachLine, resultOf, throughTerragrunt, WRAPPER_NAMES } from "./wrapped.js";

// The end-to-end suite puts every sample through every wrapper.
for (const name of ["google-nat-colour", "report-github-actions", "report-excerpt-patch-and-warning"])
  test(`${name} gives the same result in every wrapper and encoding`, () => assertSameIn(WRAPPER_NAMES, sample(name)));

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
    { seed: 3, numRuns: 15 },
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

test("a wrapper's report of a failed command counts only if nothing else explains the failure", async () => {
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

test("an excerpt gives the same cause with or without its title, banner, blank lines or warning timestamp", async () => {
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

test("an excerpt's request is inferred only if it matches just one resource with a warning", async () => {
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

test("an entry whose date GitHub's page has overwritten is still read", async () => {
  const { findings } = await scanText(
    'Warning: 9T13:05:41.220Z [WARN]  slow\nError: -09T13:05:41.221Z [ERROR] vertex "acme_widget.main" error: no such zone',
  );
  assert.equal(
    findings.map(({ address, message }) => [address, message]),
    [["acme_widget.main", "no such zone"]],
  );
});

test.run();
