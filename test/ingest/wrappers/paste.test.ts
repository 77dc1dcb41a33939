import { test } from "uvu";
import { testFindings } from "../../support/failures.js";

testFindings([
  [
    "a code fence on the same line as the error is stripped",
    "```│ Error: Bad size\n│ It is odd.```\n",
    [{ message: "Bad size", details: ["It is odd."] }],
  ],
  ["the backticks of a code span around an error are stripped", "`Error: Bad size`\n", [{ message: "Bad size" }]],
  ["an error's own backtick is kept", "```\nError: Bad `size`\n```\n", [{ message: "Bad `size`" }]],
]);

test.run();
