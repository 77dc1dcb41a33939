import { test } from "uvu";
import * as assert from "uvu/assert";
import { sample, textOf } from "../../support/samples.js";
import { scanText } from "../../support/scan.js";

const URN = "urn:pulumi:dev::app::acme:index:Widget::main";
const CHILD = "urn:pulumi:dev::app::acme:index:Site$acme:index:Widget::main";
const record = (method, request, response, more = {}) =>
  `${JSON.stringify({ method: `/pulumirpc.${method}`, request, response, ...more })}\n`;
const update = (news, properties, more = {}) =>
  record("ResourceProvider/Update", { urn: URN, oldInputs: { days: 7 }, news, ...more }, { properties });
const replace = (urn) =>
  record("ResourceProvider/Diff", { urn, oldInputs: { zone: "a" }, news: { zone: "b" } }, { replaces: ["zone"] });
const register = (object) => record("ResourceMonitor/RegisterResource", { type: "acme:index:Site", object }, {});
const rulesIn = async (text) => (await scanText(text)).findings.map(({ rule }) => rule);
const findingsOf = async (name) => (await scanText(sample(name).paths.map(textOf))).findings;

test("an output that keeps the old value is a mismatch", async () => {
  const [{ attribute, planned, stored }] = (await scanText(update({ days: 0 }, { days: 7 }))).findings;
  assert.equal([attribute, planned, stored], ["days", 0, 7]);
});

test("a preview's outputs, a bridge default and a write-only input are not mismatches", async () => {
  assert.equal(await rulesIn(update({ days: 0 }, { days: 7 }, { preview: true })), []);
  assert.equal(await rulesIn(update({ days: 0, __defaults: ["days"] }, { days: 7 })), []);
  assert.equal(await rulesIn(update({ days: 3, seed: "abc" }, { days: 3 })), []);
});

test("a secret output is a mismatch if it differs, but not if it was scrubbed from the log", async () => {
  const secret = (value) => ({ "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", value });
  const news = { phrase: "made-up-phrase-71c0" };
  assert.equal(await rulesIn(update(news, { phrase: secret("REDACTED BY CI") })), []);
  assert.equal(await rulesIn(update(news, { phrase: secret("made-up-other-20aa") })), ["value-mismatch"]);
});

test("the name of an output that is listed as secret is not itself hidden", async () => {
  const listed = record("ResourceMonitor/RegisterResource", { additionalSecretOutputs: ["primaryRetentionDays"] }, {});
  const { findings } = await scanText(listed + update({ primaryRetentionDays: 0 }, { primaryRetentionDays: 7 }));
  assert.is(findings[0].attribute, "primaryRetentionDays");
});

test("a replacement is a warning only if a component, and not the user, chose the value", async () => {
  assert.equal(await rulesIn(replace(CHILD) + register({})), ["forced-replacement"]);
  assert.equal(await rulesIn(replace(CHILD) + register({ zone: "b" })), []);
  assert.equal(await rulesIn(replace(URN)), []);
});

test("a replacement over a changed default is not the user's change, unless the user had set the value", async () => {
  const diff = (oldInputs) =>
    record(
      "ResourceProvider/Diff",
      { urn: URN, oldInputs, news: { zone: "b", __defaults: ["zone"] } },
      { replaces: ["zone"] },
    );
  const [{ severity, prior, planned, message }] = (await scanText(diff({ zone: "a", __defaults: ["zone"] }))).findings;
  assert.equal([severity, prior, planned], ["warning", "a", "b"]);
  assert.match(message, "a default that the provider fills in");
  assert.equal(await rulesIn(diff({ zone: "a", __defaults: [] })), []);
});

test("an error in the gRPC log and twice on the console is one finding, and Unimplemented is ignored", async () => {
  const grpc =
    record("ResourceProvider/CheckConfig", {}, {}, { errors: ["rpc error: code = Unimplemented desc = "] }) +
    record(
      "ResourceProvider/Create",
      { urn: URN, properties: {} },
      {},
      { errors: ["rpc error: code = Unknown desc = the widget's name is already in use"] },
    );
  const display = [
    "Updating (dev):",
    " +  acme:index:Widget main creating (1s) error: the widget's name is already in use",
    "Diagnostics:",
    "  acme:index:Widget (main):",
    "    error: the widget's name is already in use",
    "",
    "  pulumi:pulumi:Stack (app-dev):",
    "    error: update failed",
  ].join("\n");
  const { findings } = await scanText([grpc, display]);
  assert.equal(
    findings.map(({ rule, address }) => [rule, address]),
    [["run-failed", URN]],
  );
});

test("the bridge's panic names the changed properties as candidates", async () => {
  assert.equal((await findingsOf("pulumi-bridge-assert-panic"))[0].triggers, ["secondaryAllocationIds"]);
});

test("the bridge's panic under Diagnostics, with the errors that it causes, is one finding", async () => {
  const text = [
    "Diagnostics:",
    "  acme:index:Widget (main):",
    "    error: Preview failed: error reading from server: read tcp 127.0.0.1:1->127.0.0.1:2: read: connection reset by peer",
    "",
    "  pulumi:pulumi:Stack (app-dev):",
    `    panic: fatal: An assertion has failed: Expected diff to not require deletion or replacement during Update of ${URN}`,
    "    goroutine 7 [running]:",
    "    example.test/bridge.(*Provider).Update(0x1)",
    "    \t/src/provider.go:9 +0x1",
    "",
    "    error: preview failed",
  ].join("\n");
  assert.equal(await rulesIn(text), ["inconsistent-plan"]);
});

for (const [row, rules] of [
  ["created (1s)     1 message", []],
  ["created (1s)     1 error", ["run-failed"]],
  ["**creating failed**     1 error", ["run-failed"]],
]) {
  test(`"error:" is ${rules.length ? "reported" : "ignored"} under a resource whose row says ${row}`, async () => {
    const lines = ["Updating (dev):", ` +   └─ acme:local:Script seed  ${row}`, "", "Diagnostics:"];
    assert.equal(await rulesIn([...lines, "  acme:local:Script (seed):", "    error: no such tag"].join("\n")), rules);
  });
}

test("a null error in an import names the resource and the type's member from console output alone", async () => {
  const [{ address, details, advice }] = await findingsOf("pulumi-import-null-text");
  assert.is(address, "aws:lb:TargetGroup basket-api");
  assert.match(details[0], "a list of objects with enableUnhealthyConnectionTermination.");
  assert.match(advice, "PULUMI_DEBUG_GRPC");
});

test("a bridged provider's structured entries are read from under Diagnostics", async () => {
  const entry = (message) => `debug: logger.go:45: provider: ${message}`;
  const text = [
    "Updating (dev):",
    ` ~  acme:index:Widget main updating (0s) ${entry("HTTP Request Sent: http.method=PUT")}`,
    "Diagnostics:",
    "  acme:index:Widget (main):",
    `    ${entry("HTTP Request Sent: http.method=PUT")}`,
    "      http.request.body=",
    '      | {"days":3}',
    "       http.url=https://api.example.test/widgets/main provider=acme@1.0.0",
    `    ${entry('HTTP Response Received: http.status_code=200 http.response.body="" provider=acme@1.0.0')}`,
  ].join("\n");
  const { exchanges } = await scanText(text);
  assert.equal(
    exchanges.map(({ path, request_body: body, status }) => [path, body, status]),
    [["/widgets/main", '{"days":3}', 200]],
  );
});

test.run();
