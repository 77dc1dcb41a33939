import { test } from "uvu";
import { failed, started, testFindings } from "../support/failures.js";
import { ADDRESS, boxed, Log, PATH } from "../support/logs.js";

const LIMITER = "client rate limiter Wait returned an error: context deadline exceeded";

function polled(...statuses) {
  const log = started().request("PUT", PATH, {}).response(201);
  for (const status of statuses) log.request("GET", PATH).response(status, status === 200 ? { phase: "Pending" } : {});
  return log;
}

testFindings([
  [
    "a timeout in the client's own limiter is no throttling, and gives the last polled state",
    failed(polled(200, 200), LIMITER).end().text,
    [{ advice: /raise the resource's timeouts/, details: /polled 2 times.*reports Pending/ }],
  ],
  [
    "a rate limiter's timeout is not called throttling if the log shows no request",
    boxed(LIMITER),
    [{ advice: /raise the resource's timeouts/ }],
  ],
  [
    "a rate limiter's timeout is called throttling if a request was throttled",
    failed(polled(429, 200, 200), LIMITER).end().text,
    [{ advice: /kept throttling/ }],
  ],
  [
    "an error that is no timeout says nothing of polls",
    failed(polled(200, 200), "Bad thing").end().text,
    [{ details: undefined }],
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
    "a long detail is kept whole, with the line of the configuration",
    boxed(
      "Bad thing",
      "  on a b/main.tf line 7, in locals:",
      "   7:   x = 1",
      "",
      ...Array(40).fill("thirty characters of a reason,"),
      "and its end.",
    ),
    [{ message: "Bad thing", details: /^thirty.{1000,}and its end\.$/, source: { file: "a b/main.tf", line: 7 } }],
  ],
  [
    "an error that only the log gives says where it is",
    failed(new Log().begin(), "Cannot sign in", 'provider["example.test/acme/acme"]').end().text,
    [{ address: undefined, details: ["In the configuration of the provider acme/acme."] }],
  ],
  [
    "a request that nobody answered is shown",
    failed(started().request("PUT", PATH, {}), "dial tcp: lookup api.example.test: no such host").end().text,
    [{ lines: /^request:\d+\nerror:/, advice: /^api.example.test could not be reached/ }],
  ],
]);

test.run();
