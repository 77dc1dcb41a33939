import { test } from "uvu";
import * as assert from "uvu/assert";
import { styleOf } from "../../src/report/layout.js";
import { renderText } from "../../src/report/text.js";
import { ADDRESS, planJson } from "../support/logs.js";
import { applyLog, planLog, printed } from "../support/plans.js";
import { scanText } from "../support/scan.js";

const text = (path, was, now) => [`${path}: was cty.StringVal("${was}"), but now cty.StringVal("${now}")`];
const CASE = ['~ label = "web" -> "Web"'];
const TAG_CASE = ["~ tags = {", '    ~ "env" = "PROD" -> "prod"', "  }"];
const REMOVAL = ["- floor = 64 -> null"];
const ADDITION = ['+ sink = "cold"'];
const UNTAG = ["~ tags = {", '    - "elb" = "1" -> null', "  }"];
const APPEARED = ['.tags: new element "elb" has appeared'];

/** Each phantom stands beside the edit or the drift that looks most like it. */
const CASES = [
  ["a duration comes back in seconds", [{ lines: ['~ ttl = "86400" -> "24h"'] }], "phantom normalised"],
  ["the user changes the unit and with it the size", [{ lines: ['~ ttl = "512Mi" -> "512M"'] }], "edit"],
  [
    "the user respells a duration that the provider keeps as written",
    [{ lines: ['~ ttl = "1h" -> "60m"'], returned: { ttl: "3600" } }],
    "unknown",
  ],
  [
    "a name comes back as its link",
    [{ lines: ['~ peer = "projects/a/peers/edge" -> "edge"'], returned: { peer: "projects/a/peers/edge" } }],
    "phantom normalised",
  ],
  [
    "the user writes a name out as its link",
    [{ lines: ['~ peer = "edge" -> "projects/a/peers/edge"'], returned: { peer: "edge" } }],
    "unknown",
  ],
  ["the refresh changes the case", [{ lines: CASE, drift: text(".label", "Web", "web") }], "phantom normalised"],
  [
    "someone changes a tag's case by hand",
    [{ lines: TAG_CASE, drift: text('.tags["env"]', "prod", "PROD") }],
    "unknown",
  ],
  ["the user adds a unit to a text", [{ lines: ['~ wait = "60" -> "60s"'], returned: { wait: "60" } }], "unknown"],
  [
    "the API keeps a duration as a number",
    [{ lines: ['~ wait = "60" -> "60s"'], returned: { wait: 60 } }],
    "phantom normalised",
  ],
  ["the user adds a leading zero", [{ lines: ['~ account = "12345" -> "012345"'] }], "unknown"],
  ["only the case differs, in one plan", [{ lines: CASE }], "unknown"],
  [
    "the apply got another case back",
    [{ lines: CASE }, { sent: { label: "Web" }, returned: { label: "web" } }],
    "phantom normalised",
  ],
  [
    "the user changes the case after the apply",
    [{ lines: CASE }, { sent: { label: "web" }, returned: { label: "web" } }],
    "edit",
  ],
  ["the API adds a default", [{ lines: REMOVAL }, { sent: {}, returned: { floor: 64 } }], "phantom api-default"],
  ["the user removes a value", [{ lines: REMOVAL }, { sent: { floor: 64 }, returned: { floor: 64 } }], "edit"],
  ["a value goes, in one plan", [{ lines: REMOVAL, returned: { floor: 64 } }], "unknown"],
  [
    "the API leaves a value out",
    [{ lines: ADDITION }, { sent: { sink: "cold" }, returned: {} }],
    "phantom not-returned",
  ],
  ["the user adds a value", [{ lines: ADDITION }, { sent: {}, returned: {} }], "edit"],
  ["the API masks a value", [{ lines: ['~ header = "******" -> "open-sesame"'] }], "phantom not-returned"],
  ["the response holds what the plan adds", [{ lines: ADDITION, returned: { sink: "cold" } }], "phantom misread"],
  ["the response holds another value than the plan adds", [{ lines: ADDITION, returned: { sink: "warm" } }], "unknown"],
  [
    "another resource owns the entry that the plan removes",
    [{ lines: UNTAG, drift: APPEARED, others: { "acme_tag.elb": "w1,elb" } }],
    "phantom contested",
  ],
  [
    "the same entry is managed on another object",
    [{ lines: UNTAG, drift: APPEARED, others: { "acme_tag.elb": "w2,elb" } }],
    "drift",
  ],
  [
    "the change was applied and is back",
    [{ lines: ["~ size = 1 -> 2"] }, { lines: ["~ size = 1 -> 2"] }],
    "phantom unknown",
  ],
  ["the next change follows the last", [{ lines: ["~ size = 2 -> 3"] }, { lines: ["~ size = 1 -> 2"] }], "edit"],
  [
    "the plan is older than the apply that is named first",
    [{ lines: ["~ size = 1 -> 2"] }, { lines: ["~ size = 1 -> 2"], start: "2025-03-01" }],
    "edit",
  ],
  [
    "a value is known only after the apply, and nothing else changes",
    [{ lines: ['~ stamp = "a" -> (known after apply)'] }],
    "unknown",
  ],
];

for (const [name, [plan, apply], expected] of CASES) {
  test(name, async () => {
    const { findings, coverage } = await scanText((apply ? applyLog(apply) : "") + planLog(plan), { all: true });
    const [kind, cause] = expected.split(" ");
    assert.equal(
      coverage.plan.explained.map((line) => line.kind),
      [kind],
    );
    const phantoms = findings.filter(({ rule, severity }) => rule === "phantom-diff" && severity !== "info");
    assert.equal(
      phantoms.map((finding) => finding.cause),
      cause ? [cause] : [],
    );
  });
}

test("a spelling that one plan cannot prove is listed, fails nothing, and is not called clean", async () => {
  const { findings, coverage } = await scanText(planLog({ lines: CASE }));
  assert.equal(
    findings.map(({ severity, doubtful, remedy }) => [severity, doubtful, remedy]),
    [["info", true, 'label = "web"']],
  );
  assert.is(coverage.verdict, "inconclusive");
});

test("a change is not back if it is another object's, or if a plan in between was empty", async () => {
  const lines = ["~ size = 1 -> 2"];
  const [apply, plan] = [applyLog({ lines }), planLog({ lines, start: "2025-01-03T00:00:00Z" })];
  const empty = planLog({ lines }).replace(
    /Terraform will perform.*/s,
    "No changes. Your infrastructure matches the configuration.\n",
  );
  const counts = [];
  for (const log of [apply + plan, apply + plan.replaceAll("w1", "w2"), apply + empty + plan])
    counts.push((await scanText(log)).findings.length);
  assert.equal(counts, [1, 0, 0]);
});

test("on the console alone too, an empty plan in between shows that the change held", async () => {
  const plan = [
    `${ADDRESS}: Refreshing state... [id=w1]`,
    "Terraform will perform the following actions:",
    ...printed(["~ size = 1 -> 2"]),
    "Plan: 0 to add, 1 to change, 0 to destroy.",
  ];
  const apply = [
    ...plan,
    `${ADDRESS}: Modifying... [id=w1]`,
    `${ADDRESS}: Modifications complete after 1s [id=w1]`,
    "Apply complete!",
  ];
  const count = async (...lines) => (await scanText(lines.join("\n"))).findings.length;
  assert.equal([await count(...apply, ...plan), await count(...apply, plan[0], "No changes.", ...plan)], [1, 0]);
});

test("a plan that is printed right after a warning keeps the lines that it removes", async () => {
  const warning = `[WARN]  Provider "acme" produced an unexpected new value for ${ADDRESS} during refresh.\n      - .floor: was null, but now cty.NumberIntVal(64)`;
  const plan = ["Terraform will perform the following actions:", ...printed(REMOVAL)].join("\n");
  const { coverage } = await scanText(`${warning}\n${plan}\n`, { all: true });
  assert.equal(
    coverage.plan.explained.map(({ attribute, kind }) => [attribute, kind]),
    [["floor", "drift"]],
  );
});

test("a map's entry is contested by a resource whose id selects this object, and not by a child with the same entry", async () => {
  const own = (marks) => ({ id: "shop", marks });
  const kindWith = async (id) => {
    const other = { id, marks: { mesh: "on" } };
    const plan = JSON.parse(
      planJson(
        { before: own({ mesh: "on" }), after: own({}) },
        { address: "acme_marks.m", before: other, after: other, actions: ["no-op"] },
      ),
    );
    plan.resource_drift = JSON.parse(planJson({ before: own({}), after: own({ mesh: "on" }) })).resource_changes;
    return (await scanText(JSON.stringify(plan), { all: true })).coverage.plan.explained[0].kind;
  };
  assert.equal([await kindWith("kind=Widget,name=shop"), await kindWith("shop/child")], ["phantom", "drift"]);
});

test("a plan's JSON is read with sorted keys, after a wrapper's line and in a fence", async () => {
  const plan = planJson({ before: { ttl: "86400" }, after: { ttl: "24h" } });
  for (const saved of [
    plan.replace("{", '{"configuration":{},'),
    `[command]/bin/terraform-bin show -json p\n${plan}\n::debug::exit 0\n`,
    `\`\`\`json\n${plan}\n\`\`\`\n`,
  ])
    assert.equal(
      (await scanText(saved)).findings.map(({ cause }) => cause),
      ["normalised"],
    );
});

test("a remedy in which a secret is hidden says so", async () => {
  const url = (host) => `postgres://app:Madeup-Heron-4417@${host}/x`;
  const { findings } = await scanText(planJson({ before: { url: url("DB.test") }, after: { url: url("db.test") } }));
  assert.match(findings[0].remedy, /^# Put the real values.*\nurl = "postgres:..app:REDACTED-1@DB/);
});

test("a change that its own run applied for the first time has not come back", async () => {
  const plan = planLog({ lines: CASE, drift: text(".label", "Web", "web") });
  const applied = `${ADDRESS}: Modifying... [id=w1]\n${ADDRESS}: Modifications complete after 1s [id=w1]\nApply complete!\n`;
  const causesIn = async (log) => (await scanText(log)).findings.map(({ cause }) => cause);
  assert.equal([await causesIn(plan), await causesIn(plan + applied)], [["normalised"], []]);
});

test("what looks like an edit is counted, and is no finding", async () => {
  const { findings, coverage } = await scanText(planLog({ lines: ["~ size = 1 -> 2"] }));
  assert.equal([findings, coverage.verdict, coverage.plan.edit], [[], "inconclusive", 1]);
});

test("a diff that forces a replacement says that first", async () => {
  const [finding, ...others] = (
    await scanText(planLog({ lines: ['~ ttl = "60" -> "1m" # forces replacement'], phrase: "must be replaced" }))
  ).findings.filter(({ restated }) => !restated);
  assert.equal([finding.severity, others], ["error", []]);
  assert.match(finding.message, /^every apply replaces the resource/);
});

test("an apply and the plan after it are one entry, in which nothing is harmless", async () => {
  for (const [planned, lines] of [
    ["Web", CASE],
    ["shop", ['~ label = "web" -> "shop"']],
  ]) {
    const apply = applyLog({
      lines,
      sent: { label: planned },
      returned: { label: "web" },
      problems: text(".label", planned, "web"),
    });
    const output = [...renderText(await scanText([apply, planLog({ lines })], { all: true }), styleOf(80, false))].join(
      "",
    );
    assert.equal([output.match(/^(?:error|warning|info) /gm).length, output.includes("harmless")], [1, false]);
  }
});

test("a plan that is printed again after its apply has not come back", async () => {
  const plan = [
    "Terraform will perform the following actions:",
    ...printed(["~ size = 1 -> 2"]),
    ...printed(["~ size = 1 -> 3"], { address: "acme_widget.b" }),
  ];
  const applied = [ADDRESS, "acme_widget.b"].flatMap((address) => [
    `${address}: Modifying...`,
    `${address}: Modifications complete after 1s`,
  ]);
  assert.equal((await scanText([...plan, ...applied, "Apply complete!", ...plan].join("\n"))).findings, []);
});

test("the remedy never holds a secret", async () => {
  const before = { name: "w1", ttl: "86400" };
  const marks = { before_sensitive: { ttl: true }, after_sensitive: { ttl: true } };
  const report = await scanText(planJson({ before, after: { ...before, ttl: "24h" }, ...marks }));
  assert.is(report.findings[0].remedy, "lifecycle {\n  ignore_changes = [ttl]\n}");
  assert.not.match(JSON.stringify(report), "86400");
});

test("a pasted block without its heading, or cut short, is a plan", async () => {
  const block = printed(['~ ttl = "60" -> "1m"', "~ rules = ["]).slice(1, -1);
  assert.equal(
    (await scanText(block.join("\n"))).findings.map(({ address, attribute }) => [address, attribute]),
    [[ADDRESS, "ttl"]],
  );
  const configuration = await scanText('resource "acme_widget" "main" {\n  ttl = "1m"\n}\n').catch(
    (error) => error.message,
  );
  assert.match(configuration, "contains no Terraform, OpenTofu or Pulumi log");
});

test.run();
