import { test } from "uvu";
import * as assert from "uvu/assert";
import { failed, printed, testFindings } from "../support/failures.js";
import { ADDRESS, boxed, Log } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const command = (name, log = new Log(), ...flags) =>
  log
    .entry("INFO", "Terraform version: 1.9.8")
    .entry("INFO", `CLI command args: []string{${[name, ...flags].map((word) => JSON.stringify(word)).join(", ")}}`);
const PLUGIN = "path=.terraform/terraform-provider-acme_v1.2.3 pid=7";
const walking = (log, walk) =>
  log.entry("DEBUG", `provider: plugin started: ${PLUGIN}`).entry("DEBUG", `Starting graph walk: walk${walk}`);
const applying = (log, ...flags) => walking(command("apply", log, ...flags), "Apply").apply(ADDRESS, "Create");
const planning = (log) => walking(command("plan", log), "Plan");
const completed = (log) => log.end().entry("INFO", "backend/local: plan operation completed");

for (const [name, log, expected] of [
  ["an apply whose providers exit without an error", applying().end(), ["1 apply succeeded"]],
  ["an apply that is cut off", applying(), ["1 apply unknown"]],
  ["an apply with an error", failed(applying(), "no").end(), ["1 apply failed"]],
  [
    "an interrupted apply",
    applying().entry("WARN", "terraform: Stop called, initiating").end(),
    ["1 apply interrupted"],
  ],
  [
    "a plan that passes the graph check",
    completed(planning().entry("DEBUG", "building apply graph to check for errors")),
    ["1 plan succeeded"],
  ],
  ["a plan that only ends", completed(planning()), ["1 plan unknown"]],
  [
    "a plan that the log calls failed",
    completed(planning().entry("WARN", "Planning encountered errors, so plan is not applyable")),
    ["1 plan failed"],
  ],
  [
    "several commands",
    applying(failed(applying(command("init")), "no").end()).end(),
    ["1 init unknown", "1 apply failed", "2 apply succeeded"],
  ],
  [
    "a console with init and a declined apply",
    new Log().console("Terraform has been successfully initialized!", "Apply cancelled."),
    ["1 init succeeded", "1 apply interrupted"],
  ],
  [
    "an error after a good apply",
    new Log().console("Apply complete! Resources: 0 added", printed("no")),
    ["1 apply succeeded", "1 unknown failed"],
  ],
  ["a pasted warning", new Log().warn([".size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)"]), []],
])
  test(`the outcomes of ${name}`, async () => {
    const { outcomes } = (await scanText(log.text)).coverage;
    assert.equal(
      outcomes.map(({ run, command, outcome }) => `${run} ${command} ${outcome}`),
      expected,
    );
  });

test("a finished plan has nothing in flight, and one that is cut off has", async () => {
  const notesOf = async (...last) => {
    const log = planning().console(`${ADDRESS}: Refreshing state... [id=w1]`).request("GET", "/v1/widgets/w1");
    return (await scanText(log.console(...last).text)).coverage.notes.map(({ code }) => code);
  };
  assert.equal(await notesOf("No changes. Your infrastructure matches the configuration."), []);
  assert.ok((await notesOf()).includes("cut-off"));
});

const backend = (action, status, code) =>
  command("init")
    .entry(
      "DEBUG",
      `backend-s3: HTTP Request Sent: rpc.method=${action} http.method=GET http.url=https://s3.test/state tf_backend.req_id=1 tf_backend.operation=Get`,
    )
    .entry(
      "DEBUG",
      `backend-s3: HTTP Response Received: rpc.method=${action} http.status_code=${status} http.response.body="<Error><Code>${code}</Code><Message>It is not there</Message></Error>" tf_backend.req_id=1 tf_backend.operation=Get`,
    ).text;
const unreached = (call, reason) =>
  walking(command("plan"), "Validate").entry("ERROR", `plugin.(*GRPCProvider).${call}: error="${reason}"`).end().text;
const waiting = (seconds) => {
  const log = planning();
  for (let passed = 0; passed <= seconds; passed += 5, log.time += 5000)
    log.entry("TRACE", 'dag/walk: vertex "root" is waiting for "local.hashes (expand)"');
  return log.plugin("plugin received interrupt signal, ignoring: count=1 timestamp=2025-01-01T00:00:00.000Z").end()
    .text;
};
const again = (...flags) => applying(failed(applying(), "no").end(), ...flags).end().text;

function unanswered(tries) {
  const log = command("init");
  for (let sent = 0; sent < tries; sent++, log.time += 1000)
    log.entry(
      "DEBUG",
      "backend-s3: HTTP Request Sent: rpc.method=GetObject http.method=GET http.url=https://s3.test/state tf_backend.req_id=1 tf_backend.operation=Get",
    );
  return log;
}
const setUpAfter = (status) =>
  failed(
    planning().request("GET", "/v1/projects").response(status, { error_msg: "The signature is wrong" }),
    "Authentication failed",
    'provider["example.test/acme/acme"]',
  ).end().text;

testFindings([
  [
    "a command that ends while its backend retries in vain has failed",
    command("init", unanswered(3)).text,
    [{ rule: "run-failed", details: /s3.test\/state was sent 3 times/ }],
  ],
  ["a log that ends while its backend retries may only be cut off", unanswered(3).text, []],
  ["one open request may belong to a command that runs at the same time", command("init", unanswered(1)).text, []],
  [
    "a provider's failed set-up quotes the denial just before it",
    setUpAfter(401),
    [{ details: /The API returned 401: The signature is wrong/ }],
  ],
  [
    "a provider's failed set-up does not quote a 404, which may be routine",
    setUpAfter(404),
    [{ details: /^In the configuration of the provider \S+$/ }],
  ],
  [
    "an interrupt names the provider's call that was open",
    planning()
      .entry("WARN", "terraform: Stop called, initiating")
      .entry("ERROR", 'plugin.(*GRPCProvider).ConfigureProvider: error="rpc error: code = Unavailable desc = EOF"')
      .end().text,
    [{ rule: "stuck", message: /waiting for a provider to return from its ConfigureProvider call/ }],
  ],
  [
    "a backend without its bucket ends init",
    backend("ListObjectsV2", 404, "NoSuchBucket"),
    [{ rule: "api-error", status: 404 }],
  ],
  ["a state that does not exist yet does not end init", backend("GetObject", 404, "NoSuchKey"), []],
  ["a backend that may not read the state ends init", backend("GetObject", 403, "AccessDenied"), [{ status: 403 }]],
  ["a backend that may not list the workspaces goes on", backend("ListObjectsV2", 403, "AccessDenied"), []],
  [
    "a provider that cannot be reached fails the run",
    unreached("GetProviderSchema", "transport: authentication handshake failed: x509: unknown authority"),
    [{ rule: "run-failed", details: /x509/, advice: /local connection/ }],
  ],
  [
    "a provider that lacks a newer call does not fail the run",
    unreached("GetFunctions", "rpc error: code = Unimplemented"),
    [],
  ],
  [
    "a plan that waits on one expression is stuck on it",
    waiting(60),
    [{ rule: "stuck", address: "local.hashes", message: /no provider/ }],
  ],
  ["an expression that was only next in line is not named", waiting(0), [{ rule: "stuck", address: undefined }]],
  ["a later apply gets past a failure", again(), [{ rule: "run-failed", resolved_in: 2 }]],
  [
    "a later apply with -target does not resolve a failed apply",
    again("-target=acme_gadget.g"),
    [{ resolved_in: undefined }],
  ],
  ["a later destroy does not resolve a failed apply", again("-destroy"), [{ resolved_in: undefined }]],
  [
    "advice names the tool that ran",
    new Log().entry("INFO", "OpenTofu version: 1.9.0").console(boxed("Module not installed")).text,
    [{ advice: /`tofu init`/ }],
  ],
]);

test.run();
