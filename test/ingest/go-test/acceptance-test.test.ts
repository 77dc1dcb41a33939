import { test } from "uvu";
import { testFindings } from "../../support/failures.js";

testFindings([
  [
    "an import that differs names the test, and each attribute on both sides",
    'Step 2/2 error running import: ImportStateVerify attributes not equivalent.\n  - \t"size": "1",\n  + \t"size": "2",\n  - \t"note": "a",\n--- FAIL: TestWidget (1s)\n',
    [
      {
        message: /^TestWidget, Step 2\/2: ImportStateVerify/,
        details: [
          '* size: "1" after the apply, "2" after the import',
          '* note: "a" after the apply, nothing after the import',
        ],
        advice: /^Create and Read disagree/,
      },
    ],
  ],
  [
    "a failed check is that of the test that is running",
    "=== NAME  TestGadget\n    a_test.go:9: Step 1/1 error: Check failed: size is 2\n--- FAIL: TestWidget (1s)\n",
    [{ message: "TestGadget, Step 1/1: Check failed: size is 2" }],
  ],
  [
    "a step that passes is nothing",
    "acme_widget.a: Creation complete after 1s\nStep 1/1 done\n--- PASS: TestWidget (1s)\n",
    [],
  ],
]);

test.run();
