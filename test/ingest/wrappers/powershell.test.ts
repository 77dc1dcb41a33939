import { test } from "uvu";
import { printed, testFindings } from "../../support/failures.js";
import { ADDRESS, boxed } from "../../support/logs.js";

const RECORD = [
  "At line:1 char:1",
  "+ terraform.exe apply -auto-approve > out.txt 2>&1",
  "+ ~~~~~~~~~~~~~~~~~~~~~~~~~~",
  "    + CategoryInfo          : NotSpecified: (:String) [], RemoteException",
  "    + FullyQualifiedErrorId : NativeCommandError",
  " ",
];

/**
 * Wraps standard error as a PowerShell window of this width does. Colour codes count towards the width, which pushes
 * `Error` onto the line after the `│`.
 */
function inWindow(text, width) {
  const [first, ...rest] = text.split("\n");
  const piece = new RegExp(`.{1,${width - 1}}(?: |$)|.{${width}}`, "g");
  const lines = [`terraform.exe : ${first}`, ...RECORD, ...rest].flatMap((line) => line.split(/(?<=^│ )(?=Error)/));
  return lines.flatMap((line) => line.match(piece) ?? [""]).join("\n");
}

const LONG_ADDRESS = `module.northern_warehouse.${ADDRESS}`;
const INCONSISTENT = boxed(
  "Provider produced inconsistent result after apply",
  `When applying changes to ${ADDRESS}, provider "acme" produced an`,
  'unexpected new value: .zone: was cty.StringVal("a"), but now',
  'cty.StringVal("b").',
  "",
  "This is a bug in the provider, which should be reported in the provider's",
  "own issue tracker.",
);

testFindings([
  ...[24, 30, 45].flatMap((width) => [
    [
      `an error wrapped at ${width} columns is rejoined`,
      inWindow(
        printed(
          "the widget could not be made in this zone",
          ["Choose another zone, or ask for more room."],
          LONG_ADDRESS,
        ),
        width,
      ),
      [
        {
          address: LONG_ADDRESS,
          message: "the widget could not be made in this zone",
          details: ["Choose another zone, or ask for more room."],
        },
      ],
    ],
    [
      `an inconsistent-result error wrapped at ${width} columns is rejoined`,
      inWindow(INCONSISTENT, width),
      [{ rule: "value-mismatch", address: ADDRESS, attribute: "zone" }],
    ],
  ]),
  [
    "PowerShell's error record is left out of an unboxed error",
    inWindow("Error: no such zone\n\nChoose another.", 36),
    [{ message: "no such zone", details: ["Choose another."] }],
  ],
  [
    "a paste that lacks the end of the record keeps its error",
    "terraform : \nAt line:1 char:1\nError: no such zone",
    [{ message: "no such zone" }],
  ],
  [
    "a wrapped warning is not reported as an error",
    `${inWindow(boxed("Deprecated").replace("Error", "Warning"), 10)}\nApply complete!`,
    [],
  ],
]);

test.run();
