import { test } from "uvu";
import { testFindings } from "../support/failures.js";
import { Log, planJson } from "../support/logs.js";

const replacing = (before, after) => ({
  planJson: planJson({
    before: { key: before },
    after: { key: after },
    actions: ["delete", "create"],
    replace_paths: [["key"]],
  }),
});

testFindings([
  [
    "a replacement over a spelling is a warning",
    new Log().begin().end().text,
    [{ rule: "forced-replacement", severity: "warning", attribute: "key" }],
    replacing("arn:acme:kms:key/k-1", "k-1"),
  ],
  [
    "a replacement over a real change is not",
    new Log().begin().end().text,
    [],
    replacing("arn:acme:kms:key/k-1", "k-2"),
  ],
]);

test.run();
