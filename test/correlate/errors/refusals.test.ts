import { test } from "uvu";
import { failed, testFindings } from "../../support/failures.js";
import { Log } from "../../support/logs.js";

const refused = (...answers) =>
  answers.reduce((log, [path, message]) => log.request("GET", path).response(400, { message }), new Log().begin());

testFindings([
  [
    "an error is tied to the request that it quotes, which no resource was given",
    failed(
      refused(["/v1/a/x1", "That zone is closed"], ["/v1/a/x2", "That size is odd"]),
      "reading: That zone is closed",
    ).end().text,
    [{ rule: "api-error", status: 400, lines: /^request:4\n/ }],
  ],
  [
    "only the response counts if two requests got the same one",
    failed(
      refused(["/v1/a/x1", "That zone is closed"], ["/v1/a/x2", "That zone is closed"]),
      "reading: That zone is closed",
    ).end().text,
    [{ lines: /^response:\d+\serror:\d+$/ }],
  ],
  [
    "unless it names one",
    failed(
      refused(["/v1/a/x1", "That zone is closed"], ["/v1/a/x2", "That zone is closed"]),
      "reading x1: That zone is closed",
    ).end().text,
    [{ lines: /^request:4\n/ }],
  ],
  [
    "an error that gives only a status is tied to the one request just refused with it",
    failed(refused(["/v1/a/x1", "Closed"]), "reading: status 400").end().text,
    [{ lines: /^request:4\n/ }],
  ],
  [
    "an error is not tied to a rejected request from long before",
    failed(
      Object.assign(refused(["/v1/a/x1", "Closed"]), { time: Date.parse("2025-01-01T00:01:00Z") }),
      "reading: status 400",
    ).end().text,
    [{ lines: /^error:\d+$/ }],
  ],
]);

test.run();
