// Commands and HCL that are meant for pasting must stay complete and valid in every output format.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderGithub } from "../../src/report/github.js";
import { styleOf } from "../../src/report/layout.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { printableHcl } from "../../src/report/printable.js";
import { renderSarif } from "../../src/report/sarif.js";
import { renderText } from "../../src/report/text.js";
import { printed, started } from "../support/failures.js";
import { ADDRESS } from "../support/logs.js";
import { scanText } from "../support/scan.js";
import { openText } from "../support/tui.js";

const exists = (id) => started().console(printed(`A resource with the ID "${id}" already exists`)).text;
const LONG_ID = `/groups/${"north-west/".repeat(60)}widgets/main`;
const COMMAND = `terraform import ${ADDRESS} ${LONG_ID}`;

const FORMATS = {
  text: (report) => [...renderText(report, styleOf(60, false))].join(""),
  github: (report) => decodeURIComponent([...renderGithub(report)].join("")),
  sarif: (report) =>
    JSON.parse([...renderSarif(report)].join("")).runs[0].results[0].message.text.replace(/([{}])\1/g, "$1"),
  markdown: (report) => [...renderMarkdown(report)].join(""),
};

test("a command that is too long to fit is printed on its own line", async () => {
  assert.ok(FORMATS.text(await scanText(exists(LONG_ID))).includes(`\n    ${COMMAND}\n`));
});

test("a short command stays in its sentence", async () => {
  assert.match(FORMATS.text(await scanText(exists("w1"))), `\`terraform import ${ADDRESS} w1\`.`);
});

for (const format of ["github", "sarif"])
  test(`${format} does not cut a command`, async () => {
    assert.match(FORMATS[format](await scanText(exists(LONG_ID))), `\`${COMMAND}\``);
    assert.not.match(FORMATS[format](await scanText(exists(LONG_ID.repeat(4)))), "terraform import");
  });

test("the TUI shows all of a long command, and copies it unbroken", async () => {
  const ui = await openText(exists(LONG_ID), { height: 80 });
  assert.ok(ui.text().replace(/[\s│]/g, "").includes(COMMAND.replaceAll(" ", "")));
  assert.match(ui.press("y").view.copied, COMMAND);
  assert.match(ui.press("l", "Y").view.copied, COMMAND);
  assert.is(ui.press("G", "y").view.copied, COMMAND);
});

async function withRemedy(remedy) {
  const report = await scanText(exists("w1"));
  return { ...report, findings: [{ ...report.findings[0], remedy }] };
}

for (const [format, render] of Object.entries(FORMATS))
  test(`${format} keeps HCL's lines and spaces, and uses HCL's escapes`, async () => {
    const text = render(await withRemedy('rule {\n  a = "x  y"\n  b = "##[error]\x7f"\n}'));
    assert.match(text, /rule \{\n +a = "x {2}y"\n +b = "#\\u0023\[error\]\\u007f"\n *\}/);
  });

for (const format of ["github", "sarif", "markdown"])
  test(`${format} leaves out HCL that it would have to cut`, async () => {
    const text = FORMATS[format](await withRemedy(`size = "${"x".repeat(5_000)}"`));
    assert.match(text, "too long to show here");
    assert.not.match(text, "size = ");
  });

test("a backslash before an x in an HCL string is left alone", () => {
  assert.equal(printableHcl(String.raw`path = "C:\\x41"`), [String.raw`path = "C:\\x41"`]);
});

test.run();
