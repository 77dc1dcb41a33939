import { test } from "uvu";
import { testFindings } from "../support/failures.js";
import { ADDRESS, Log } from "../support/logs.js";

testFindings([
  [
    "a refresh that differs is drift",
    new Log()
      .entry("WARN", `Provider "acme" produced an unexpected new value for ${ADDRESS} during refresh.`)
      .console("      - .size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)").text,
    [{ rule: "drift", severity: "info" }],
    { all: true },
  ],
]);

test.run();
