import { test } from "uvu";
import { failed, oldLog, started, testFindings } from "../../support/failures.js";
import { ADDRESS, boxed, Log } from "../../support/logs.js";

const PROVIDER = 'provider "example.test/acme/acme"';
const TAINTED = `maybeTainted: ${ADDRESS} encountered an error during creation, so it is now marked as tainted`;
const SKIPPED = 'dag/walk: upstream of "root" errored, so skipping';
const command = (name) => new Log().begin().entry("INFO", `CLI command args: []string{"${name}"}`);

const SUBGRAPH = `vertex "${ADDRESS} (expand)": dynamic subgraph encountered errors`;

testFindings([
  [
    "a failed subgraph in a plan names its resource",
    new Log().begin().entry("TRACE", SUBGRAPH).entry("TRACE", SKIPPED).end().text,
    [{ address: ADDRESS, advice: /only the console output has/ }],
  ],
  [
    "an instance's own error replaces the failed subgraph's error",
    new Log().begin().entry("TRACE", SUBGRAPH).end().text + boxed("the size is odd", `  with ${ADDRESS}[0],`),
    [{ address: `${ADDRESS}[0]` }],
  ],
  [
    "an error's later lines are its detail",
    failed(started(), "creating failed:").console("", "Reason: the size is odd").end().text,
    [{ details: ["Reason: the size is odd"] }],
  ],
  [
    "console lines after a logged error are not part of its detail",
    failed(started(), "creating failed").console("acme_gadget.b: Creating...", "some other text").end().text,
    [{ details: undefined }],
  ],
  [
    "a failed provisioner's reason is read from the list after the error count",
    oldLog(
      `[WARN] Errors while provisioning ${ADDRESS} with "file", so aborting`,
      "[ERROR] eval: *terraform.EvalApplyPost, err: 1 error occurred:",
      "\t* the key is wrong",
      "",
      "[ERROR] eval: *terraform.EvalSequence, err: the key is wrong",
    ),
    [{ address: ADDRESS, message: "the key is wrong" }],
  ],
  [
    "an old consistency error is read from its one line",
    oldLog(
      `[ERROR] eval: *terraform.EvalApplyPost, err: Provider produced inconsistent result after apply: When applying changes to ${ADDRESS}, ${PROVIDER} produced an unexpected new value: Root resource was present, but now absent.`,
    ),
    [{ rule: "vanished", address: ADDRESS }],
  ],
  [
    "an old error that the console repeats is one finding",
    oldLog("[ERROR] eval: *terraform.EvalDiff, err: Invalid index: No such key.") +
      boxed("Invalid index", '  on main.tf line 3, in resource "acme_widget" "main":', "", "No such key."),
    [{ address: ADDRESS, message: "Invalid index" }],
  ],
  [
    "an early exit and a warning are not errors",
    oldLog(
      "[ERROR] root: eval: *terraform.EvalDiff, err: early exit",
      '[ERROR] root: eval: *terraform.EvalValidateResource, err: Warnings: ["old"]. Errors: []',
    ),
    [],
  ],
  [
    "a failed graph walk is attributed to the resource that it tainted",
    started().entry("TRACE", TAINTED).entry("TRACE", SKIPPED).end().text,
    [{ address: ADDRESS, advice: /only the console output has/ }],
  ],
  [
    "a failed graph walk without a tainted resource is a failure of the run",
    started().entry("TRACE", SKIPPED).end().text,
    [{ rule: "run-failed", address: undefined }],
  ],
  [
    "a console error replaces the failed graph walk's generic error",
    started().entry("TRACE", TAINTED).entry("TRACE", SKIPPED).end().text + boxed("the size is odd"),
    [{ address: ADDRESS, message: "the size is odd" }],
  ],
  [
    "a failed condition is ignored in terraform test, which may expect it",
    failed(command("test"), "Resource precondition failed").entry("TRACE", SKIPPED).end().text,
    [],
  ],
  [
    "a failed condition is an error in an apply",
    failed(command("apply"), "Resource precondition failed").end().text,
    [{ rule: "run-failed" }],
  ],
  [
    "other errors in terraform test are reported",
    failed(command("test"), "the size is odd").end().text,
    [{ rule: "run-failed" }],
  ],
  [
    "a provisioner's error includes the connection failure before it",
    failed(
      started().entry("ERROR", "connection error: dial tcp 192.0.2.1:22: i/o timeout"),
      "file provisioner error",
    ).end().text,
    [{ details: /192.0.2.1:22: i\/o timeout/, advice: /could not connect/ }],
  ],
  [
    "a provisioner's error omits a connection failure if a later attempt connected",
    failed(
      started()
        .entry("ERROR", "connection error: dial tcp 192.0.2.1:22: i/o timeout")
        .entry("DEBUG", "starting remote command: true"),
      "remote-exec provisioner error",
    ).end().text,
    [{ details: undefined }],
  ],
]);

test.run();
