import { test } from "uvu";
import { testFindings } from "../../support/failures.js";

testFindings([
  [
    "a fence on the error's line is taken off",
    "```│ Error: Bad size\n│ It is odd.```\n",
    [{ message: "Bad size", details: ["It is odd."] }],
  ],
  ["so is a code span", "`Error: Bad size`\n", [{ message: "Bad size" }]],
  ["an error's own backtick is kept", "```\nError: Bad `size`\n```\n", [{ message: "Bad `size`" }]],
]);

test.run();
