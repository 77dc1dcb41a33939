import { test } from "uvu";
import { testFindings } from "../support/failures.js";

testFindings([
  [
    "an error inside an output's value is not",
    "Apply complete! Resources: 0 added.\n\nOutputs:\n\nlog = <<EOT\nError: none\nEOT\n",
    [],
  ],
]);

test.run();
