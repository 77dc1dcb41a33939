import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, boxed, Log, PATH, planJson } from "./support/logs.js";
import { pick, scanText } from "./support/scan.js";

const PROVIDER = 'provider "example.test/acme/acme"';
const EXPANDING = `When expanding the plan for ${ADDRESS} to include new values learned so far during apply, ${PROVIDER}`;
const FINAL_PLAN = "Provider produced inconsistent final plan";
const REPLACED =
  boxed(FINAL_PLAN, `${EXPANDING} changed the planned action from Update to DeleteThenCreate.`) +
  boxed(FINAL_PLAN, `${EXPANDING} produced an invalid new value for .id: was known, but now unknown.`);
const started = (action = "Create") => new Log().begin().apply(ADDRESS, action);
const failed = (log, summary, address = ADDRESS) =>
  log.entry("ERROR", `vertex ${JSON.stringify(address)} error: ${summary}`);
const trace = (frame) => [
  "panic: nil map",
  "",
  "goroutine 9 [running]:",
  "runtime.gopanic(0x1)",
  "\t/go/src/runtime/panic.go:9 +0x1",
  `example.test/acme.${frame}(0x0)`,
  "\t/src/acme/api.go:41 +0x2",
];
const replacing = (before, after) => ({
  planJson: planJson({
    before: { key: before },
    after: { key: after },
    actions: ["delete", "create"],
    replace_paths: [["key"]],
  }),
});

const CASES = [
  [
    "a changed action and its consequences are one inconsistent plan, with no trigger guessed",
    REPLACED,
    [
      {
        rule: "inconsistent-plan",
        from_action: "Update",
        to_action: "DeleteThenCreate",
        triggers: undefined,
        details: ["As a consequence, these became unknown: id."],
      },
    ],
  ],
  [
    "with a plan, what was unknown in it is the trigger",
    REPLACED,
    [{ triggers: ["peers"] }],
    { planJson: planJson({ before: { peers: [], note: "a" }, after: { note: "b" }, after_unknown: { peers: true } }) },
  ],
  [
    "a log file has the two actions in the line before the error",
    failed(
      new Log()
        .begin()
        .entry(
          "TRACE",
          "checkPlannedChange: Verifying that actual change (action DeleteThenCreate) matches planned change (action Update)",
        ),
      FINAL_PLAN,
    ).end().text,
    [{ rule: "inconsistent-plan", from_action: "Update", to_action: "DeleteThenCreate" }],
  ],
  [
    "values that stay unknown are one invalid result",
    ["url", "size"]
      .map((name) =>
        boxed(
          "Provider returned invalid result object after apply",
          `After the apply operation, the provider still indicated an unknown value for ${ADDRESS}.${name}. All values must be known.`,
        ),
      )
      .join(""),
    [{ rule: "invalid-result", address: ADDRESS, details: ["Still unknown: size, url."] }],
  ],
  [
    "an invalid plan that fails the run is an error",
    boxed(
      "Provider produced invalid plan",
      `Provider "acme" planned an invalid value for ${ADDRESS}.tier: planned value cty.False for a non-computed attribute.`,
    ),
    [{ rule: "invalid-plan", attribute: "tier", planned: false }],
  ],
  [
    "an invalid plan that is tolerated is not",
    new Log()
      .entry(
        "WARN",
        `Provider "acme" produced an invalid plan for ${ADDRESS}, but we are tolerating it because it is using the legacy plugin SDK.`,
      )
      .console("      - .tier: planned value cty.False for a non-computed attribute").text,
    [],
  ],
  [
    "a 404 after a create is a vanished object, and no API error",
    failed(
      started().request("PUT", PATH, {}).response(201).request("GET", PATH).response(404),
      "Provider produced inconsistent result after apply",
    ).end().text,
    [{ rule: "vanished", address: ADDRESS }],
  ],
  [
    "a 404 before a create is an existence check",
    started().request("GET", PATH).response(404).request("PUT", PATH, {}).response(201).end().text,
    [],
  ],
  [
    "a refused write is an API error, in the API's words",
    failed(
      started()
        .request("PUT", PATH, {})
        .response(409, { error: { message: "w1 is taken" } }),
      "creating: w1 is taken",
    ).end().text,
    [{ rule: "api-error", status: 409, message: "the API answered 409: w1 is taken" }],
  ],
  [
    "a throttled write that succeeds later is a retry",
    started().request("PUT", PATH, {}).response(429).request("PUT", PATH, {}).response(201).end().text,
    [{ rule: "retry", severity: "info" }],
    { all: true },
  ],
  [
    "a timeout after successful requests is a failed run",
    failed(started().request("PUT", PATH, {}).response(201), "timeout while waiting for state").end().text,
    [{ rule: "run-failed", address: ADDRESS }],
  ],
  [
    "an error of no resource is a failed run",
    boxed("Error acquiring the state lock", "PutItem: StatusCode: 400"),
    [{ rule: "run-failed", address: undefined }],
  ],
  [
    "an error in the log and on the console is one finding",
    failed(failed(started(), "no such zone"), "no such zone", `${ADDRESS} (expand)`).end().text +
      boxed("no such zone", `  with ${ADDRESS},`, "", "Zones are listed online."),
    [{ rule: "run-failed", address: ADDRESS, details: ["Zones are listed online."] }],
  ],
  [
    "an earlier step's error is not the run's",
    `Error: Cannot find module\n${ADDRESS}: Creating...\nApply complete! Resources: 1 added.\n`,
    [],
  ],
  ["an error alone is", "Error: Invalid reference\n", [{ rule: "run-failed" }]],
  [
    "an error inside an output's value is not",
    "Apply complete! Resources: 0 added.\n\nOutputs:\n\nlog = <<EOT\nError: none\nEOT\n",
    [],
  ],
  [
    "a job that is killed has failed",
    `${ADDRESS}: Creating...\nERROR: Job failed: exit code 137\n`,
    [{ rule: "run-failed" }],
  ],
  [
    "a unit that fails after another has succeeded has failed",
    "Apply complete! Resources: 0 added.\ntime=2025-01-01T00:00:00Z level=error msg=no outputs\n",
    [{ rule: "run-failed" }],
  ],
  [
    "with the provider's lines alone, its own error shows the failure",
    new Log().plugin(
      'Response contains error diagnostic: diagnostic_summary="creating: StatusCode: 403" timestamp=2025-01-01T00:00:00.000Z',
    ).text,
    [{ rule: "api-error", status: 403 }],
  ],
  [
    "a box that was pasted as one line is read",
    REPLACED.split("\n").slice(1, 4).join(" "),
    [{ rule: "inconsistent-plan", address: ADDRESS, from_action: "Update" }],
  ],
  [
    "a warning is no failure",
    `${ADDRESS}: Creating...\n╷\n│ Warning: Deprecated\n│ \n│ Error: is only a word here.\n╵\n${ADDRESS}: Creation complete after 1s\n`,
    [],
  ],
  [
    "a framework's conversion error is a null value",
    boxed(
      "Value Conversion Error",
      `  with ${ADDRESS},`,
      "",
      "Received null value, however the target type cannot handle null values.",
      "",
      "Path: owner",
      "Target Type: string",
    ),
    [{ rule: "null-value", attribute: "owner" }],
  ],
  [
    "a panic is one crash, of the resource that its trace names",
    failed(
      failed(
        started()
          .apply("acme_gadget.other", "Create")
          .plugin(...trace("resourceGadgetCreate")),
        "Plugin did not respond",
      ),
      "Request cancelled",
      "acme_gadget.other",
    ).end().text,
    [
      {
        rule: "crash",
        address: "acme_gadget.other",
        details: [
          "In acme.resourceGadgetCreate at api.go:41.",
          `Failed with it, through no fault of their own: ${ADDRESS}.`,
        ],
      },
    ],
  ],
  [
    "a panic that names no type accuses neither resource",
    failed(
      failed(
        started()
          .apply("acme_gadget.other", "Create")
          .plugin(...trace("decode")),
        "Plugin did not respond",
      ),
      "Request cancelled",
      "acme_gadget.other",
    ).end().text,
    [{ rule: "crash", address: undefined }],
  ],
  [
    "a provider that dies without a panic is no crash",
    failed(started(), "Plugin did not respond").end().text,
    [{ rule: "run-failed" }],
  ],
  [
    "a replacement over a spelling is a warning",
    new Log().begin().end().text,
    [{ rule: "forced-replacement", severity: "warning", attribute: "key" }],
    replacing("arn:acme:kms:key/k-1", "k-1"),
  ],
  [
    "a replacement over a real change is not",
    new Log().begin().end().text,
    [],
    replacing("arn:acme:kms:key/k-1", "k-2"),
  ],
  [
    "a refresh that differs is drift",
    new Log()
      .entry("WARN", `Provider "acme" produced an unexpected new value for ${ADDRESS} during refresh.`)
      .console("      - .size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)").text,
    [{ rule: "drift", severity: "info" }],
    { all: true },
  ],
  [
    "a consistency message of an unknown form is kept as text",
    boxed(
      "Provider produced inconsistent result after apply",
      `When applying changes to ${ADDRESS}, ${PROVIDER} produced an unexpected new value: .size: went sideways.`,
    ),
    [{ rule: "value-mismatch", attribute: "size", details: ["Terraform says: .size: went sideways"] }],
  ],
  [
    "Terraform 0.11's mismatch is an inconsistent plan",
    `Error: Error applying plan:\n\n* ${ADDRESS}: diffs didn't match during apply. This is a bug.\n`,
    [{ rule: "inconsistent-plan", address: ADDRESS }],
  ],
];

for (const [name, log, expected, options] of CASES) {
  test(name, async () => {
    const { findings } = await scanText(log, options);
    assert.equal(
      findings.map((finding, index) => pick(finding, expected[index] ?? finding)),
      expected,
    );
  });
}

test.run();
