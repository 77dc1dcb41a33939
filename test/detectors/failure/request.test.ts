import { test } from "uvu";
import { failed, started, testFindings } from "../../support/failures.js";
import { PATH } from "../../support/logs.js";

const polled = (body, status = 200) =>
  started()
    .request("PUT", PATH, {})
    .response(202)
    .request("GET", PATH)
    .response(status, body)
    .request("GET", PATH)
    .response(status, body);

testFindings([
  [
    "a poll that reports FAILED gives its reason",
    failed(polled({ state: "FAILED", error_message: "The range is taken" }), "gave up").end().text,
    [{ rule: "api-error", status: undefined, message: "the API reports FAILED: The range is taken" }],
  ],
  [
    "a poll that says the object is on its way does not",
    failed(polled({ state: "CREATING", message: "Not failed" }), "gave up").end().text,
    [{ rule: "run-failed" }],
  ],
  [
    "a failed state of an object that is being deleted explains no error",
    failed(started("Delete").request("GET", PATH).response(200, { state: "FAILED" }), "gave up").end().text,
    [{ rule: "run-failed" }],
  ],
  [
    "a timeout behind throttled reads is the throttling, and the object exists",
    failed(polled({ message: "Slow down please" }, 429), "timeout while waiting for state").end().text,
    [{ status: 429, advice: /throttling/, details: /failed 2 times.*\n.*create request itself succeeded/ }],
  ],
  [
    "a refusal before the network went away is not the cause",
    failed(started().request("PUT", PATH, {}).response(503), "dial tcp 192.0.2.1:443: connect: no route to host").end()
      .text,
    [{ rule: "run-failed" }],
  ],
]);

test.run();
