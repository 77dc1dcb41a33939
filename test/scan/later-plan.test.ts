import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, Log } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const plan = (log, address, marker, ...body) =>
  log.console(
    "Terraform will perform the following actions:",
    `  # ${address} will be ${marker === "+" ? "created" : "updated in-place"}`,
    `  ${marker} resource "acme_widget" "main" {`,
    ...body.map((line) => `      ${line}`),
    "    }",
  );
const COUNTS = "Plan: 0 to add, 1 to change, 0 to destroy.";

/** An apply that creates a widget, with a provider that logs no requests. */
const applied = () =>
  plan(new Log().entry("INFO", "Terraform version: 1.15.0"), ADDRESS, "+", '+ tier = "Gold"', "+ size = 50").console(
    COUNTS,
    `${ADDRESS}: Creating...`,
    `${ADDRESS}: Creation complete after 1s [id=w1]`,
    "Apply complete! Resources: 1 added",
  );
const planning = (log, flag = "-no-color", refreshed = ADDRESS) =>
  log
    .entry("INFO", "Terraform version: 1.15.0")
    .entry("INFO", `CLI command args: []string{"plan", "${flag}"}`)
    .console(`${refreshed}: Refreshing state... [id=w1]`);
const verifying = () => planning(applied().entry("INFO", "tflog-scan: the next plan verifies the apply"));
const NO_CHANGES = "No changes. Your infrastructure matches the configuration.";
const other = (log) => plan(log, "acme_widget.other", "+", "+ size = 1");

for (const [name, log, verified] of [
  ["an empty plan", planning(applied()).console(NO_CHANGES), 1],
  [
    "a plan that only the log file calls empty",
    planning(applied()).entry("DEBUG", "no planned changes, skipping apply graph check"),
    1,
  ],
  ["a plan of other changes", other(planning(applied())).console(COUNTS), 1],
  ["a plan that is cut off", other(planning(applied())), undefined],
  ["a plan without a refresh", planning(applied(), "-refresh=false").console(NO_CHANGES), undefined],
  ["a plan of another configuration", planning(applied(), "-no-color", "acme_gadget.g").console(NO_CHANGES), undefined],
])
  test(`${name} ${verified ? "confirms" : "does not confirm"} the apply before it`, async () => {
    const { coverage } = await scanText(log.text);
    assert.equal([coverage.verified_resources, coverage.verdict], [verified, verified ? "clean" : "inconclusive"]);
  });

test("an empty plan withdraws no finding", async () => {
  const log = new Log().begin().apply().warn([".size: was cty.NumberIntVal(50), but now cty.NumberIntVal(20)"]).end();
  assert.is((await scanText(planning(log).console(NO_CHANGES).text)).coverage.verdict, "findings");
});

const causesOf = async (log, ...body) =>
  (await scanText(plan(log, ADDRESS, "~", ...body).console(COUNTS).text)).findings.map(
    ({ severity, cause }) => `${severity} ${cause}`,
  );

test("a created value that the next plan respells has been normalised", async () => {
  assert.equal(await causesOf(planning(applied()), '~ tier = "gold" -> "Gold"'), ["warning normalised"]);
  assert.equal(await causesOf(planning(applied()), '~ tier = "Gold" -> "gold"'), []);
});

test("a change that may be drift is a finding only in the plan of --verify", async () => {
  assert.equal(await causesOf(planning(applied()), "~ size = 20 -> 50"), []);
  assert.equal(await causesOf(verifying(), "~ size = 20 -> 50"), ["warning unknown"]);
  assert.equal(await causesOf(verifying(), "- floor = 8 -> null"), ["warning api-default"]);
});

test("what a create stored in place of the planned value is offered, and is not ignored", async () => {
  const { findings } = await scanText(
    plan(verifying(), ADDRESS, "~", '~ tier = "Iron" -> "Gold"').console(COUNTS).text,
  );
  assert.is(findings[0].remedy, 'tier = "Iron"');
});

test("a plan alone only presumes an edit", async () => {
  const log = new Log().entry("INFO", "Terraform version: 1.9.8").console(`${ADDRESS}: Refreshing state... [id=w1]`);
  const { coverage } = await scanText(plan(log, ADDRESS, "~", "~ size = 20 -> 50").console(COUNTS).text);
  assert.equal([coverage.plan.edit, coverage.plan.presumed, coverage.verdict], [1, 1, "inconclusive"]);
});

test("a presumed edit stays open until a later run deals with its resource", async () => {
  const verdictAfter = async (refreshed) => {
    const log = plan(planning(new Log()), ADDRESS, "~", "~ size = 20 -> 50").console(COUNTS);
    return (await scanText(planning(log, "-no-color", refreshed).console(NO_CHANGES).text)).coverage.verdict;
  };
  assert.equal([await verdictAfter("acme_gadget.g"), await verdictAfter(ADDRESS)], ["inconclusive", "clean"]);
});

const unknowns = async (log, ...more) => {
  plan(log, ADDRESS, "~", '~ etag = "a" -> (known after apply)');
  for (const address of more) plan(log, address, "+", "+ size = 1");
  const { findings, coverage } = await scanText(log.console(COUNTS).text);
  return [...findings, ...coverage.notes.filter(({ code }) => code === "follows")]
    .map(({ message }) => message)
    .join("\n");
};

test("an update of unknown values names what set it off", async () => {
  const referring = planning(new Log()).entry(
    "DEBUG",
    `ReferenceTransformer: "${ADDRESS} (expand)" references: [acme_gadget.g (expand)]`,
  );
  const detected = planning(new Log()).plugin(
    "Detected value change between proposed new state and prior state: tf_attribute_path=rule tf_resource_type=acme_widget timestamp=2025-01-01T00:00:00.000Z",
  );
  assert.match(await unknowns(referring, "acme_gadget.g"), "refers to acme_gadget.g");
  assert.match(await unknowns(detected), "logged a difference in rule");
  assert.match(await unknowns(planning(new Log())), "no other change in this plan explains it");
  assert.is(await unknowns(planning(new Log()), "acme_gadget.g"), "");
});

test("a Pulumi update is noted if all of its values are the same on both sides", async () => {
  const codesOf = async (after) => {
    const lines = [
      "Previewing update (dev):",
      "    ~ acme:index:Widget: (update)",
      "        [urn=urn:pulumi:dev::p::acme:index:Widget::w]",
      '      ~ tier: "x" => "x"',
      `      ~ size: ${after}`,
      "Resources:",
      "",
    ];
    return (await scanText(lines.join("\n"))).coverage.notes.some(({ code }) => code === "same-value");
  };
  assert.equal(
    [await codesOf("1 => 1"), await codesOf("1 => 2"), await codesOf("[secret] => [secret]")],
    [true, false, false],
  );
});

test.run();
