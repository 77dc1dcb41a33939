import { test } from "uvu";
import { testFindings } from "../support/failures.js";
import { ADDRESS, boxed } from "../support/logs.js";

testFindings([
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
]);

test.run();
