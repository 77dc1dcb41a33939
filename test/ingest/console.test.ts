import { test } from "uvu";
import { testFindings } from "../support/failures.js";

testFindings([
  [
    "an Error: line inside an output's value is not reported",
    "Apply complete! Resources: 0 added.\n\nOutputs:\n\nlog = <<EOT\nError: none\nEOT\n",
    [],
  ],
]);

test.run();
