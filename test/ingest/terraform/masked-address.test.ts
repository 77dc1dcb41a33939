import { test } from "uvu";
import { failed, printed, testFindings } from "../../support/failures.js";
import { Log } from "../../support/logs.js";

const inconsistent = (address) =>
  `When applying changes to ${address}, provider "acme" produced an unexpected new value: .size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2).`;

testFindings([
  ...[
    "module.<my team>.acme_widget.<name>",
    "module.***-prod.acme_widget.main[***]",
    'acme_widget.[REDACTED]["a.b"]',
    "acme_widget.{name}[0]",
    "<resource>",
    "***",
  ].map((address) => [
    `a consistency error of ${address} is read`,
    inconsistent(address),
    [{ rule: "value-mismatch", address, attribute: "size" }],
  ]),
  [
    "a masked address ends where the attribute's path starts",
    'Error: Provider produced invalid plan\n\nProvider "acme" planned an invalid value for acme_widget.***.size: planned value cty.NumberIntVal(1) for a non-computed attribute.',
    [{ address: "acme_widget.***", attribute: "size" }],
  ],
  [
    "a masked resource's error in both the log and the console is one finding",
    `${failed(new Log().begin(), "no such zone", "acme_widget.***").text}\n${printed("no such zone", [], "acme_widget.***")}`,
    [{ address: "acme_widget.***" }],
  ],
  [
    "a masked variable is not treated as a resource",
    failed(new Log().begin(), "bad value", "var.***").text,
    [{ address: undefined }],
  ],
]);

test.run();
