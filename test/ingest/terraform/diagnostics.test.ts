import { test } from "uvu";
import { testFindings } from "../../support/failures.js";
import { ADDRESS, boxed } from "../../support/logs.js";

const PROVIDER = 'provider "example.test/acme/acme"';
const EXPANDING = `When expanding the plan for ${ADDRESS} to include new values learned so far during apply, ${PROVIDER}`;
const FINAL_PLAN = "Provider produced inconsistent final plan";
const REPLACED =
  boxed(FINAL_PLAN, `${EXPANDING} changed the planned action from Update to DeleteThenCreate.`) +
  boxed(FINAL_PLAN, `${EXPANDING} produced an invalid new value for .id: was known, but now unknown.`);
const OVERRIDES = boxed(
  "Provider development overrides are in effect",
  "These are set:",
  " - example.test/acme/acme in /dev bin",
  "",
  "So take care.",
).replace("Error", "Warning");

testFindings([
  ["a Markdown heading ends a pasted error", "Error: Bad size\n\n### Steps\nRun it.\n", [{ details: undefined }]],
  [
    "a box that was pasted as one line is read",
    REPLACED.split("\n").slice(1, 4).join(" "),
    [{ rule: "inconsistent-plan", address: ADDRESS, from_action: "Update" }],
  ],
  [
    "a warning is not reported as a failure",
    `${ADDRESS}: Creating...\n╷\n│ Warning: Deprecated\n│ \n│ Error: is only a word here.\n╵\n${ADDRESS}: Creation complete after 1s\n`,
    [],
  ],
  [
    "a box of ASCII bars is read",
    `| Warning: Old\n| It is old.\n\n| Error: Bad size\n|\n|   with ${ADDRESS},\n|\n| It is odd.\n`,
    [{ address: ADDRESS, details: ["It is odd."] }],
  ],
  ["a table's row is not a box", `${ADDRESS}: Creation complete after 1s\n| Step | Error: none |\n`, []],
  [
    "an unboxed error keeps all text above the resource, and drops a user's comment below it",
    `Error: polling:\n\nIt failed.\n\nIt did.\n\nFor good.\n\n  with ${ADDRESS},\n\nOne.\n\nTwo.\n\nPath: size\n\nAny idea why?\n`,
    [{ details: ["It failed.", "It did.", "For good.", "One.", "Two.", "Path: size"] }],
  ],
  [
    "a source snippet is dropped, but its values and a detail that starts with a number are kept",
    boxed(
      "Bad index",
      "  on main.tf line 3, in locals:",
      "   3:   x = var.all[2]",
      "    ├────────────────",
      "    │ var.all is empty",
      "",
      "2: no such element",
    ),
    [{ details: ["* var.all is empty", "2: no such element"] }],
  ],
  [
    "a list of errors gives one finding per error",
    boxed("2 errors occurred:", "\t* size is odd", "\t* name is long"),
    [{ message: "size is odd" }, { message: "name is long" }],
  ],
  [
    "a list of reasons for one error gives one finding",
    boxed("waiting: 2 errors occurred:", "\t* size is odd", "\t* name is long"),
    [{ details: ["* size is odd", "* name is long"] }],
  ],
  [
    "a development override explains its provider's missing executable",
    OVERRIDES +
      boxed("Failed to load plugin schemas", "could not find executable file starting with terraform-provider-acme"),
    [{ advice: /^dev_overrides points at \/dev bin,/ }],
  ],
  [
    "a development override does not explain another provider's missing executable",
    OVERRIDES +
      boxed("Failed to load plugin schemas", "could not find executable file starting with terraform-provider-other"),
    [{ advice: /^(?!dev_overrides)/ }],
  ],
  [
    "Terraform 0.11's list gives each error its resource",
    `Error: Error applying plan:\n\n1 error(s) occurred:\n\n* ${ADDRESS}: 1 error(s) occurred:\n\n* ${ADDRESS}: the size is odd\n`,
    [{ address: ADDRESS, message: "the size is odd" }],
  ],
  [
    "Terraform 0.11's list is read under a bare Errors: heading",
    `Errors:\n\n  * ${ADDRESS}: : unknown key\n`,
    [{ address: ADDRESS, message: "unknown key" }],
  ],
  [
    "another program's error list is ignored",
    `${ADDRESS}: Creation complete after 1s\nErrors:\n* my_script.sh: line too long\n`,
    [],
  ],
  [
    "box lines that a terminal wrapped are rejoined",
    `│ Error: making it:\nthe size is odd\n│\n│   with ${ADDRESS},\n│   on main.tf line 2, in resource\n"acme_widget" "main":\n│\n╵\n`,
    [{ message: "making it: the size is odd", details: undefined, source: { file: "main.tf", line: 2 } }],
  ],
  [
    "a user's comment between two parts of a box is not joined to the error",
    "│ Error: Bad size\n\nand further down:\n│ It is odd.\n",
    [{ message: "Bad size", details: ["It is odd."] }],
  ],
  [
    "a wrapped source line is not included in the details",
    'Error: Bad size\n\n  on main.tf line 2, in resource\n"acme_widget" "main":\n   2: resource\n',
    [{ address: ADDRESS, details: undefined }],
  ],
  [
    "an error in a provider's configuration names the provider",
    boxed("Cannot sign in", '  with provider["example.test/acme/acme"],'),
    [{ details: ["In the configuration of the provider acme/acme."] }],
  ],
]);

testFindings([
  ...[
    "Error:",
    "**Error:** ",
    "[31mError: ",
    "[12:00:01] Error: ",
    "STDERR: Error: ",
    "^CError: ",
    "тФВ Error: ",
    "│  Error: ",
    "  Enter a value: Error: ",
  ].map((heading) => [
    `"${heading}" is an error's heading`,
    `${ADDRESS}: Creating...\n${heading}no such zone\n`,
    [{ message: "no such zone" }],
  ]),
  ...["TypeError: ", "# Error: ", 'echo "Error: ', "npm warn Error: "].map((words) => [
    `"${words}" is not an error's heading`,
    `${ADDRESS}: Creating...\n${words}no such zone\n`,
    [],
  ]),
  [
    "a box on one line is read",
    `╷ │ Error: no such zone │ │   with ${ADDRESS}, │ │ Choose another. ╵`,
    [{ address: ADDRESS, message: "no such zone", details: ["Choose another."] }],
  ],
  [
    "a boxed error without a summary uses its first paragraph as the summary",
    boxed("", `  with ${ADDRESS},`, "", "No such zone.", "", "Choose another."),
    [{ address: ADDRESS, message: "No such zone.", details: ["Choose another."] }],
  ],
  [
    "an unboxed error without a summary uses its first line as the summary",
    "Error:\nno such zone\n",
    [{ message: "no such zone" }],
  ],
  ["an error with no text is still reported", `${ADDRESS}: Creating...\nError:\n`, [{ message: /without a message/ }]],
  [
    "a field named Error: in a detail does not start a new error",
    boxed("no such zone", "Error:", "none"),
    [{ message: "no such zone" }],
  ],
]);

test.run();
