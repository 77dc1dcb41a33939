import { test } from "uvu";
import { started, testFindings } from "../../support/failures.js";
import { ADDRESS } from "../../support/logs.js";

const ITEM = "      - .size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)";

testFindings([
  [
    "a warning's list without a heading is attributed to the only change in progress",
    started("Update").console(ITEM).end().text,
    [{ rule: "value-mismatch", address: ADDRESS, attribute: "size" }],
  ],
  [
    "a warning's list without a heading is ignored if two changes have started",
    started("Update").apply("acme_gadget.b").console(ITEM).end().text,
    [],
  ],
]);

test.run();
