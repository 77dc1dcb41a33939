import { test } from "uvu";
import { testFindings } from "../../support/failures.js";
import { ADDRESS, boxed } from "../../support/logs.js";

const PROVIDER = 'provider "example.test/acme/acme"';

testFindings([
  [
    "a consistency message of an unknown form is kept as text",
    boxed(
      "Provider produced inconsistent result after apply",
      `When applying changes to ${ADDRESS}, ${PROVIDER} produced an unexpected new value: .size: went sideways.`,
    ),
    [{ rule: "value-mismatch", attribute: "size", details: ["Terraform says: .size: went sideways"] }],
  ],
]);

test.run();
