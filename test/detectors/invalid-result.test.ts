import { test } from "uvu";
import { testFindings } from "../support/failures.js";
import { ADDRESS, boxed } from "../support/logs.js";

testFindings([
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
]);

test.run();
