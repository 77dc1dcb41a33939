import { test } from "uvu";
import { failed, started, testFindings } from "../support/failures.js";
import { ADDRESS, PATH } from "../support/logs.js";

testFindings([
  [
    "a 404 after a create is a vanished object, and no API error",
    failed(
      started().request("PUT", PATH, {}).response(201).request("GET", PATH).response(404),
      "Provider produced inconsistent result after apply",
    ).end().text,
    [{ rule: "vanished", address: ADDRESS }],
  ],
]);

test.run();
