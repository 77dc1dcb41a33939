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
    "but to neither of two that were told the same",
    failed(
      refused(["/v1/a/x1", "That zone is closed"], ["/v1/a/x2", "That zone is closed"]),
      "reading: That zone is closed",
    ).end().text,
    [{ lines: /^error:\d+$/ }],
  ],
  [
    "unless it names one",
    failed(
      refused(["/v1/a/x1", "That zone is closed"], ["/v1/a/x2", "That zone is closed"]),
      "reading x1: That zone is closed",
    ).end().text,
    [{ lines: /^request:4\n/ }],
  ],
]);

test.run();
