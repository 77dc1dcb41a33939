import { test } from "uvu";
import { started, testFindings } from "../../support/failures.js";
import { ADDRESS } from "../../support/logs.js";

const ITEM = "      - .size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2)";

testFindings([
  [
    "a warning's list without its heading is that of the only change",
    started("Update").console(ITEM).end().text,
    [{ rule: "value-mismatch", address: ADDRESS, attribute: "size" }],
  ],
  ["and nobody's if two have begun", started("Update").apply("acme_gadget.b").console(ITEM).end().text, []],
]);

test.run();
