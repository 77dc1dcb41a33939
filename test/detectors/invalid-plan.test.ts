import { test } from "uvu";
import { testFindings } from "../support/failures.js";
import { ADDRESS, boxed, Log } from "../support/logs.js";

testFindings([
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
]);

test.run();
