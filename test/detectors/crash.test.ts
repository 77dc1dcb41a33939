import { test } from "uvu";
import { failed, started, testFindings, trace } from "../support/failures.js";
import { ADDRESS, Log } from "../support/logs.js";

const CRASHED = [...trace("read"), "", "Error: The terraform-provider-acme_v1.0.0 plugin crashed!", ""];
const nextRun = new Log("2025-01-02T00:00:00Z").begin().entry("DEBUG", "Starting graph walk: walkPlan").end().text;

testFindings([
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
          `These resources failed only because of the crash: ${ADDRESS}.`,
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
    "a panic of the CLI in a plan is not a provider's, and has no changes in flight",
    trace("Lock", "panic: nil map", "github.com/hashicorp/terraform/internal/states").join("\n"),
    [{ rule: "crash", advice: /^The bug is in Terraform itself/ }],
  ],
  [
    "a provider that holds Terraform's packages is still the provider",
    started()
      .plugin(...trace("Set", "panic: nil map", "github.com/hashicorp/terraform/helper/schema"))
      .end().text,
    [{ advice: /^Changes that were in progress.*a bug in terraform-provider-acme/ }],
  ],
  [
    "running out of memory is no bug",
    started()
      .plugin(...trace("read", "fatal error: runtime: out of memory"))
      .end().text,
    [{ rule: "crash", advice: /again\. The process ran out of memory[^`]*$/ }],
  ],
  [
    "a fatal error other than lack of memory is a bug",
    started()
      .plugin(...trace("read", "fatal error: concurrent map writes"))
      .end().text,
    [{ advice: /always a bug/ }],
  ],
  [
    "an errored walk after a panic adds nothing",
    started()
      .plugin(...trace("read"))
      .entry("TRACE", `maybeTainted: ${ADDRESS} encountered an error during creation, so it is now marked as tainted`)
      .end().text,
    [{ rule: "crash", address: ADDRESS }],
  ],
  [
    "a crash that the console prints last is not reported again in the next run",
    failed(started(), "Plugin did not respond").console(...CRASHED).text + nextRun,
    [{ rule: "crash", address: ADDRESS, runs: [1] }],
  ],
  [
    "a trace that is the last of its run stays in that run",
    failed(started(), "Plugin did not respond").console(...trace("read")).text + nextRun,
    [{ rule: "crash", address: ADDRESS, runs: [1] }],
  ],
  [
    "an error of the next run is still that run's",
    `${failed(started(), "Plugin did not respond").console(...CRASHED).text}${nextRun}Error: No space left\n`,
    [
      { rule: "crash", runs: [1] },
      { rule: "run-failed", runs: [2] },
    ],
  ],
  [
    "a panic in capitals is one",
    started()
      .plugin(...trace("read", "PANIC: nil map"))
      .end().text,
    [{ rule: "crash" }],
  ],
]);

test.run();
