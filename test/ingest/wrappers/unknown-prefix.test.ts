import { test } from "uvu";
import { printed, testFindings } from "../../support/failures.js";
import { ADDRESS } from "../../support/logs.js";

const behind = (prefixOf) =>
  printed("no such zone", ["Choose another."])
    .split("\n")
    .map((line, index) => prefixOf(index) + line)
    .join("\n");

testFindings([
  ...[(index) => `[10:00:${index + 7}]W: [Step 1/2] `, () => 'Step #1 - "apply": '].map((prefixOf) => [
    `an error box with the prefix ${prefixOf(0)}is read`,
    `${ADDRESS}: Creating...\n${behind(prefixOf)}`,
    [{ address: ADDRESS, message: "no such zone", details: ["Choose another."] }],
  ]),
  ...[`${ADDRESS} (local-exec): `, '  "output": "', "      + "].map((prefix) => [
    `an error box quoted after ${prefix} is not reported as an error of this run`,
    `${ADDRESS}: Creating...\n${behind(() => prefix)}`,
    [],
  ]),
]);

test.run();
