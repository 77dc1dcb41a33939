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
    "a diagnostic without its resource is read",
    "error: 1 error occurred:\n\t* the size is odd\n",
    [{ message: "the size is odd" }],
  ],
  ["another program's error is ignored", `${ADDRESS}: Creation complete after 1s\nerror: pathspec did not match\n`, []],
]);

testFindings([
  [
    "errors pasted without a heading are read once one of them is recognisably Pulumi's",
    "error: no such zone\n    in this region\n\nerror: update failed\n",
    [{ message: "no such zone", details: ["in this region"] }],
  ],
  [
    "another program's error before Pulumi starts is ignored",
    "error: pathspec did not match\nUpdating (dev):\n +  acme:index:Widget main created (1s)\n",
    [],
  ],
  [
    "an invalid input names its resource",
    "error: acme:index/widget:Widget resource 'main' has a problem: no size\n",
    [{ address: "acme:index:Widget main" }],
  ],
]);

test.run();
