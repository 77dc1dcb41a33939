import { test } from "uvu";
import * as assert from "uvu/assert";
import { styleOf } from "../../src/report/layout.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { summaryLines } from "../../src/report/text.js";
import { dumped, gist, hostileReport, joined, mismatchLog, PREFIX, rescanned } from "../support/redact.js";
import { scanText } from "../support/scan.js";

test("log text is escaped in Markdown", async () => {
  const markdown = joined(renderMarkdown(await hostileReport()));
  assert.not.match(markdown, /[\x1b\x9b\u202e]|^\s*::|##\[/m);
  const outsideFences = markdown.replace(/^(`{3,})text\n[\s\S]*?\n\1$/gm, "");
  assert.not.match(outsideFences, /REQUEST|Error: /);
  for (const row of outsideFences.match(/^\|.*/gm)) assert.is(row.split("|").length, 5, row);
  assert.not.match(outsideFences.replace(/(`+).*?(?<!`)\1(?!`)/g, ""), /<img|<b>|@team|\]\(/);
});

test("a huge body is cut down to what proves the finding", async () => {
  const filler = Array.from({ length: 3000 }, (_, index) => ({ index, text: "é".repeat(40) }));
  const report = await scanText(mismatchLog("size", "large", "small", { filler }), { proof: true });
  assert.ok(Buffer.byteLength(joined(renderMarkdown(report))) < 65_536);
  assert.equal(await rescanned(report), report.findings.map(gist));
});

test("a report of many findings fits GitHub's limit, and counts the rest", async () => {
  const one = mismatchLog("size", "large", "small");
  const report = await scanText(
    Array.from({ length: 300 }, (_, index) => one.replaceAll("one", `n${index}`)).join(""),
    { proof: true },
  );
  const markdown = joined(renderMarkdown(report));
  assert.ok(Buffer.byteLength(markdown) < 65_536);
  assert.is((await rescanned(report)).length + Number(/(\d+) more findings did not fit/.exec(markdown)[1]), 300);
});

test("an update that wrote nothing is proved by the read before it", async () => {
  const log = [
    "demo_thing.one: Refreshing state... [id=one]\n",
    dumped("GET /things/one", "", '{"name":"one","size":"small"}'),
    '  # demo_thing.one will be updated in-place\n  ~ resource "demo_thing" "one" {\n        name = "one"\n      ~ size = "small" -> "large"\n    }\n',
    "demo_thing.one: Modifying... [id=one]\ndemo_thing.one: Modifications complete after 0s [id=one]\nApply complete! \n",
  ].join("");
  const report = await scanText(log, { proof: true });
  assert.is(report.findings[0].cause, "not-sent");
  assert.equal(await rescanned(report), report.findings.map(gist));
});

test("the report opens with the text report's verdict, whatever it is", async () => {
  const unchecked = "demo_thing.one: Creating...\n";
  for (const log of [unchecked, mismatchLog("size", "large", "small")]) {
    const report = await scanText(log);
    const [verdict] = summaryLines(report, styleOf(10_000, false));
    assert.is(
      joined(renderMarkdown(report)).split("\n")[0].replace(/[\\`]/g, ""),
      `**Result:** ${verdict.replaceAll("`", "")}`,
    );
  }
});

test("lists the ids that the API gave to the requests", async () => {
  const log = mismatchLog("size", "large", "small", { RequestId: "body-77" }).replace(
    "200 OK\n",
    `200 OK\n${PREFIX}X-Request-Id: head-42\n`,
  );
  const markdown = joined(renderMarkdown(await scanText(log, { proof: true })));
  assert.match(
    markdown,
    "- `X-Request-Id: head-42` for `PUT /things/one`\n- `RequestId: body-77` for `GET /things/one`",
  );
});

test.run();
