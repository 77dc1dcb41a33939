import { test } from "uvu";
import * as assert from "uvu/assert";
import { Redactor } from "../../src/redact/redactor.js";
import { renderGithub } from "../../src/report/github.js";
import { renderHar } from "../../src/report/har.js";
import { renderJson } from "../../src/report/json.js";
import { styleOf } from "../../src/report/layout.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { renderSarif } from "../../src/report/sarif.js";
import { renderText } from "../../src/report/text.js";
import { dumped, joined, logged, mismatchLog, redactText } from "../support/redact.js";
import { scanText } from "../support/scan.js";

test("anonymizing gives each id and address one alias, and leaves private ones", async () => {
  const uuid = "0a1b2c3d-1111-2222-3333-444455556666";
  const log = logged(
    "bucket logs-210987654321 of acme-prod-7",
    "arn%3Aaws%3Aiam%3A%3A210987654321%3Aroot GET /v1/projects/acme-prod-7/topics",
    `/subscriptions/${uuid}/x ${uuid.toUpperCase()}`,
    "user:ann@acme.test m=user%3Aann%40acme.test pkg@v1.2.3",
    "https://8.8.4.4/ 8.8.4.4/32 10.0.0.1 0.0.0.0/0 agent/1.2.3.4 2600:1f18::5 fe80::1",
  );
  const subscription = "00000000-0000-4000-8000-000000000001";
  const expected = logged(
    "bucket logs-100000000001 of project-1",
    "arn%3Aaws%3Aiam%3A%3A100000000001%3Aroot GET /v1/projects/project-1/topics",
    `/subscriptions/${subscription}/x ${subscription}`,
    "user:user1@example.com m=user%3Auser1%40example.com pkg@v1.2.3",
    "https://240.0.0.1/ 240.0.0.1/32 10.0.0.1 0.0.0.0/0 agent/1.2.3.4 2001:db8:0:1:: fe80::1",
  );
  assert.is(await redactText(log, { anonymize: true }), expected);
});

test("every report gives an id its alias, though only a request that it does not show says what the id is", async () => {
  const log =
    dumped("GET /whoami", "", '{"Arn":"arn:aws:iam::210987654321:root"}') +
    mismatchLog("bucket", "logs-210987654321", "ann@acme.test", { password: "made-up-9f3k" });
  for (const showSecrets of [false, true]) {
    const report = await scanText(log, { anonymize: true, proof: true, showSecrets });
    const [{ planned, returned }] = report.findings;
    assert.equal([planned, returned], ["logs-100000000001", "user1@example.com"]);
    const renderers = [renderJson, renderMarkdown, renderSarif, renderGithub, renderText];
    const output = [...renderers.map((render) => render(report, styleOf(80, false))), renderHar(report.exchanges)]
      .map(joined)
      .join();
    assert.not.match(output, /210987654321|ann@/);
    assert.is(output.includes("made-up-9f3k"), showSecrets);
  }
});

test("text that passes twice keeps its aliases", () => {
  const redactor = new Redactor({ anonymize: true });
  const once = redactor.text("ann@acme.test GET /v1/projects/acme-prod-7 from 2600:1f18::5");
  assert.is(once, "user1@example.com GET /v1/projects/project-1 from 2001:db8:0:1::");
  assert.is(redactor.text(once), once);
});

test.run();
