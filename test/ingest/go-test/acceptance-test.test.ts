import { test } from "uvu";
import * as assert from "uvu/assert";
import { testFindings } from "../../support/failures.js";
import { scanText } from "../../support/scan.js";

/** The output of `go test -v` for a test that fails with this message. */
const failing = (first, ...rest) =>
  [
    "=== RUN   TestAccWidget",
    `    widget_test.go:9: ${first}`,
    ...rest.map((line) => `        ${line}`),
    "--- FAIL: TestAccWidget (1s)",
    "FAIL",
  ].join("\n");

const PLAN = [
  "  # acme_widget.main will be updated in-place",
  '  ~ resource "acme_widget" "main" {',
  "      ~ size = 1 -> 2",
  "    }",
  "",
  "Plan: 0 to add, 1 to change, 0 to destroy.",
];
const IMPORT = "Step 2/2 error running import: ImportStateVerify attributes not equivalent. Difference is shown below.";

testFindings([
  [
    "an import that differs names the test, and each attribute on both sides",
    'Step 2/2 error running import: ImportStateVerify attributes not equivalent.\n  - \t"size": "1",\n  + \t"size": "2",\n  - \t"note": "a",\n--- FAIL: TestWidget (1s)\n',
    [
      {
        message:
          "TestWidget, Step 2/2: ImportStateVerify attributes not equivalent: note is missing, and size differs after the import",
        details: [
          '* size: "1" after the apply, "2" after the import',
          '* note: "a" after the apply, nothing after the import',
        ],
        advice: /^The resource's Create and Read functions store different values/,
      },
    ],
  ],
  [
    "of two dumped maps, the first is the state after the import",
    failing(
      "ImportStateVerify attributes not equivalent. Difference is shown below. Top is actual, bottom is expected.",
      "",
      "(map[string]string) (len=1) {",
      ' (string) (len=4) "size": (string) ""',
      "}",
      "(map[string]string) (len=2) {",
      ' (string) (len=4) "note": (string) (len=1) "a",',
      ' (string) (len=4) "size": (string) (len=1) "1"',
      "}",
    ),
    [
      {
        message: /note is missing, and size differs after the import$/,
        details: /size: "1" after the apply, "" after/,
      },
    ],
  ],
  [
    "a long value is reported as different, not as missing",
    failing(IMPORT, "", '  \t"policy": strings.Join({', '- \t\t"a",', '+ \t\t"b",', '  \t}, ""),'),
    [{ message: /: policy differs after the import$/ }],
  ],
  [
    "a refresh by id is not called an import",
    failing(
      "Step 1/1 error: [ERROR] Test: ID-only test failed: IDRefreshName attributes not equivalent. Difference is shown below.",
      '- \t"note": "a",',
    ),
    [{ message: /IDRefreshName attributes not equivalent: note is missing after the refresh$/ }],
  ],
  [
    "a failed check is attributed to the running test",
    "=== NAME  TestGadget\n    a_test.go:9: Step 1/1 error: Check failed: size is 2\n--- FAIL: TestWidget (1s)\n",
    [{ message: "TestGadget, Step 1/1: Check failed: size is 2" }],
  ],
  [
    "without -v, a test's messages follow its result",
    ["A", "B"]
      .map((name) => `--- FAIL: TestAcc${name} (1s)\n    a_test.go:9: Step 1/1 error: Check failed: ${name} is 2\n`)
      .join(""),
    [{ message: "TestAccA, Step 1/1: Check failed: A is 2" }, { message: "TestAccB, Step 1/1: Check failed: B is 2" }],
  ],
  [
    "each failed check of a list is a detail",
    failing("Step 1/2 error: Pre-apply plan check(s) failed:", "expected Update, got [create]", "no such output"),
    [{ message: /plan check\(s\) failed$/, details: ["* expected Update, got [create]", "* no such output"] }],
  ],
  [
    "a step in which Terraform failed reports only Terraform's error",
    failing("Step 1/1 error: Error running apply: exit status 1", "", "Error: no such zone", ""),
    [{ message: "no such zone" }],
  ],
  [
    "an error that is not the expected one is reported with the expectation",
    failing("Step 1/1, expected an error with pattern, no match on: exit status 1", "", "Error: no such zone", ""),
    [{ message: /expected an error with pattern/ }, { message: "no such zone" }],
  ],
  ...["The non-refresh plan", "The refresh plan", "After applying this test step, the refresh plan"].map((words) => [
    `"${words} was not empty" gives a phantom-diff finding for that plan`,
    failing(`Step 2/2 error: ${words} was not empty.`, "stdout:", "", ...PLAN),
    [{ rule: "phantom-diff", attribute: "size", details: /TestAccWidget failed on this change in step 2\/2/ }],
  ]),
  [
    "a plan that was not empty is an error if it lists no resource",
    failing("Step 2/2 error: The refresh plan was not empty.", "stdout", "", "Changes to Outputs:"),
    [{ rule: "run-failed", message: "TestAccWidget, Step 2/2: The refresh plan was not empty." }],
  ],
  [
    "an import block that would change something names the attributes",
    failing(
      'Step 2/2 error running import: importing resource acme_widget.main: expected a no-op import operation, got ["update"] action with plan',
      "stdout:",
      "",
      ...PLAN,
    ),
    [{ message: /got \["update"\] action$/, details: ["The plan changes size."] }],
  ],
  ...[
    "Step 1/1, expected an error but got none",
    "Step 1/1, unsupported test mode",
    "Step 2/2 error running refresh: expected an error but got none",
    "Step 2/2 error running query checks: no query results found",
    "Step 1/1 error: Expected a non-empty plan, but got an empty refresh plan",
    "TestStep 1/2 error tainting resources: no such resource",
    "Test validation error: TestCase missing Steps",
    "Error running post-test destroy, there may be dangling resources: w1 still exists",
    "expected Terraform CLI version above 1.8.0 but detected version is 1.5.7",
  ].map((message) => [
    `"${message}" is reported under the test's name`,
    failing(message),
    [{ message: new RegExp(`^TestAccWidget(?:, Step \\S+)?: (?!the test).*${message.slice(-15)}$`) }],
  ]),
  [
    "a test that fails with a custom message is reported with its last message",
    failing("ACME_ZONE must be set"),
    [{ message: "TestAccWidget: the test failed, and its last message was: ACME_ZONE must be set" }],
  ],
  [
    "a passing test's log messages give no finding",
    "=== RUN   TestAccWidget\nacme_widget.a: Creation complete after 1s\n    a_test.go:9: Step 1, then the rest\nStep 1/1 done\n--- PASS: TestAccWidget (1s)\n",
    [],
  ],
]);

const [ONE, OTHER] = ["plum-orchard-41", "pear-orchard-52"];
for (const [name, lines] of [
  ["an import", [IMPORT, `- \t"login.0.password": "${ONE}",`, `+ \t"login.0.password": "${OTHER}",`]],
  ["a check", [`Step 1/1 error: Check failed: acme_widget.a: Attribute 'password' expected "${ONE}", got "${OTHER}"`]],
  [
    "a state check",
    [
      "Step 1/1 error: Post-apply refresh state check(s) failed:",
      `error checking value for attribute at path: acme_widget.a.password, err: expected value ${ONE} for StringExact check, got: ${OTHER}`,
    ],
  ],
])
  test(`the values that ${name} compares are hidden only if the attribute is a secret`, async () => {
    const reported = async (text) => JSON.stringify((await scanText(text)).findings);
    assert.not.match(await reported(failing(...lines)), "orchard");
    assert.match(await reported(failing(...lines).replaceAll("password", "label")), OTHER);
  });

test.run();
