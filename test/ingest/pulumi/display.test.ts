import { test } from "uvu";
import { testFindings } from "../../support/failures.js";
import { ADDRESS } from "../../support/logs.js";

testFindings([
  [
    "a diagnostic without its heading is read",
    "  acme:index:Widget (main):\n    error: 1 error occurred:\n    \t* the size is odd\n",
    [{ address: "acme:index:Widget main", message: "the size is odd" }],
  ],
  [
    "so is one without its resource",
    "error: 1 error occurred:\n\t* the size is odd\n",
    [{ message: "the size is odd" }],
  ],
  ["another program's error is not", `${ADDRESS}: Creation complete after 1s\nerror: pathspec did not match\n`, []],
]);

test.run();
