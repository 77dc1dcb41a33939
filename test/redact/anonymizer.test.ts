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

test("anonymizing finds ids and addresses by their context, and leaves their look-alikes", async () => {
  const uuid = "0a1b2c3d-1111-2222-3333-444455556666";
  for (const [template, value, alias] of [
    ["https://queue.example.test/@@/jobs", "210987654321", "100000000001"],
    ['{"AWS":"@@"}', "210987654321", "100000000001"],
    ['"logs-@@-north"', "210987654321", "100000000001"],
    ["organizations/@@/roles", "21098765432", "100000000001"],
    ["billingAccounts/@@", "0A1B2C-3D4E5F-6A7B8C", "000000-000000-000001"],
    ["https://login.microsoftonline.com/@@/v2.0", uuid, "00000000-0000-4000-8000-000000000001"],
    ['"@@.onmicrosoft.com"', "acmecorp", "tenant1"],
    ["north1-docker.pkg.dev/@@/app", "acme-prod-7", "project-1"],
    ["API has not been used in project @@ before", "21098765432", "100000000001"],
    ['"@@:north-east1:db"', "acme-prod-7", "project-1"],
    [String.raw`"Ann \u003c@@\u003e"`, "ann@acme.test", "user1@example.com"],
    ['"@@"', "ann_acme.test#EXT#@guests.test", "user1@example.com"],
    ['"@@.svc.id.goog"', "acme-prod-7", "project-1"],
    ["POST /v2/addresses/@@/actions", "8.8.4.4", "240.0.0.1"],
    ["ec2-@@.compute-1.amazonaws.com", "8-8-4-4", "240-0-0-1"],
  ])
    assert.is(
      await redactText(`${template.replace("@@", value)}\n`, { anonymize: true }),
      `${template.replace("@@", alias)}\n`,
    );
  const kept = `git@git.example.test:a/b.git aes128-gcm@openssh.com "${uuid}" "107374182400" "202601020304" ip-10-0-0-1.ec2.internal {"project":"default","contentVersion":"1.0.0.0","members@odata.bind":1} db://app@db.example.test {"request":{"project":"gateway","stack":"dev"}}\n`;
  assert.is(await redactText(kept, { anonymize: true }), kept);
});

test("every report format aliases an id, even if only a request outside the report identifies it", async () => {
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

test("text that is anonymized twice keeps its aliases", () => {
  const redactor = new Redactor({ anonymize: true });
  const once = redactor.text("ann@acme.test GET /v1/projects/acme-prod-7 from 2600:1f18::5");
  assert.is(once, "user1@example.com GET /v1/projects/project-1 from 2001:db8:0:1::");
  assert.is(redactor.text(once), once);
});

test.run();
