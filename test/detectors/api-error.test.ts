import { test } from "uvu";
import { failed, printed, started, testFindings } from "../support/failures.js";
import { Log, PATH } from "../support/logs.js";

testFindings([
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
    [{ rule: "api-error", status: 409, message: "the API returned 409: w1 is taken" }],
  ],
  [
    "a throttled write that succeeds later is a retry",
    started().request("PUT", PATH, {}).response(429).request("PUT", PATH, {}).response(201).end().text,
    [{ rule: "retry", severity: "info" }],
    { all: true },
  ],
  [
    "with the provider's lines alone, its own error shows the failure",
    new Log().plugin(
      'Response contains error diagnostic: diagnostic_summary="creating: StatusCode: 403" timestamp=2025-01-01T00:00:00.000Z',
    ).text,
    [{ rule: "api-error", status: 403 }],
  ],
  [
    "a long reason is kept whole",
    printed(
      `creating: StatusCode: 400, RequestID: 1, api error Invalid: ${"the rule is wrong, ".repeat(60)}at its end`,
    ),
    [{ status: 400, code: "Invalid", message: /^the API returned 400 Invalid: the rule.{1000,}at its end$/ }],
  ],
  [
    "words that may be the provider's are not quoted as the API's",
    printed("could not make it, status 502"),
    [{ message: "the API returned 502. The provider's error: could not make it, status 502" }],
  ],
  [
    "each of the API's messages is given",
    failed(
      started()
        .request("PUT", PATH, {})
        .response(422, { message: "Validation failed", errors: [{ message: "size is odd" }] }),
      "no good",
    ).end().text,
    [
      {
        message: "the API returned 422: Validation failed",
        details: ["The API also says: size is odd", "The provider's error: no good"],
      },
    ],
  ],
  [
    "a resource's second refusal is not dropped",
    printed("tagging: status 400") + printed("naming: status 409"),
    [{ status: 400, details: ["The resource also failed with: naming: status 409"] }],
  ],
  [
    "a status in a provisioner's output is not the API's",
    printed("local-exec provisioner error", ["curl: HTTP 403 Forbidden"]),
    [{ rule: "run-failed", denial: undefined }],
  ],
  [
    "a status in a failed condition of the configuration is no API error",
    printed("Resource postcondition failed", ["The page gave status code 404."]),
    [{ rule: "run-failed" }],
  ],
]);

test.run();
