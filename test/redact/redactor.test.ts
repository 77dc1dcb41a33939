import { test } from "uvu";
import * as assert from "uvu/assert";
import { Redactor } from "../../src/redact/redactor.js";
import { renderJson } from "../../src/report/json.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { dumped, mismatchLog } from "../support/redact.js";
import { scanText } from "../support/scan.js";

test("a mismatch on a secret is visible, and no output holds either value", async () => {
  for (const [planned, returned] of [
    ["made-up-9f3k", "made-up-77aa"],
    ["z9q", "z8q"],
  ]) {
    const report = await scanText(mismatchLog("password", planned, returned), { proof: true });
    const [finding] = report.findings;
    assert.is(finding.planned, finding.sent);
    assert.is.not(finding.planned, finding.returned);
    const output = [...renderJson(report), ...renderMarkdown(report), JSON.stringify(report.exchanges)].join("");
    assert.not.ok(output.includes(planned) || output.includes(returned), output);
    assert.is((await scanText([...renderMarkdown(report)].join(""))).findings[0].cause, "api-changed");
  }
});

test("a long message holds no part of a secret", async () => {
  const secret = "correct horse battery staple";
  const log = `${dumped("POST /a", JSON.stringify({ passphrase: secret }))}Error: ${"word ".repeat(56)}${secret}\n`;
  const { message } = (await scanText(log)).findings[0];
  assert.match(message, /word REDACTED-1( …)?$/);
});

test("showSecrets hides nothing", async () => {
  const { findings } = await scanText(mismatchLog("password", "made-up-9f3k", "other-1"), { showSecrets: true });
  assert.is(findings[0].planned, "made-up-9f3k");
});

const MANY_SECRETS = Array.from({ length: 4_400 }, (_, index) => `made-up-${index}-`.padEnd(4_000, "k"));

test("past the registry's limit no text is shown, and the scan fails", async () => {
  const redactor = new Redactor();
  for (const secret of MANY_SECRETS) redactor.finder.found(secret);
  const [finding] = (await scanText(mismatchLog("size", MANY_SECRETS.at(-1), "small"), { showSecrets: true })).findings;
  const shown = [
    redactor.text(`seen ${MANY_SECRETS.at(-1)}`),
    redactor.finding(finding),
    redactor.data({ a: "made-up" }),
  ];
  assert.not.match(JSON.stringify(shown), "made-up");
  assert.throws(() => redactor.refusePastLimit(), /too many secrets/);

  const log =
    dumped(
      "POST /a",
      MANY_SECRETS.map((secret) => `token=${secret}`)
        .slice(0, 2_200)
        .join("&"),
    ) +
    dumped(
      "POST /a",
      MANY_SECRETS.map((secret) => `token=${secret}`)
        .slice(2_200)
        .join("&"),
    );
  assert.match(await scanText(log).catch(({ message }) => message), "too many secrets");
  assert.is((await scanText(log, { showSecrets: true })).exchanges.length, 2);
});

test.run();
