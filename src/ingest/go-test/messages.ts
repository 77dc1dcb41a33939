// Recognises the failure messages of `helper/resource`, in terraform-plugin-testing and in both versions of the SDK.

/** Where `t.Fatal` was called. Go 1.14 puts the test's name first. */
const TEST_LOCATION = /^\s*(?:Test\S*: )?[\w.-]+\.go:\d+:(?: |$)/;
/** The prefixes with which every step failure is reported, such as `Step 2/3 error: `. */
const TEST_STEP_FAILURE =
  /\b(?:Test)?(Step \d+(?:\/\d+)?)(?: error: |, (?=expected |no error received|unsupported test)| (?=error |running init: |validation error: ))(.*)/;
/** Failures before, between and after the steps, and step failures that SDK 2.0 reported without a step number. */
const OUTSIDE_STEPS = new RegExp(
  `^(?:${[
    "Test validation error: ",
    "TestCase error ",
    "Error (?:retrieving state|running post-test destroy), there may be dangling resources",
    "Error destroying resource! WARNING: Dangling resources",
    "Error calling TestStep SkipFunc: ",
    "Error determining whether configuration contains ",
    "Error generating (?:merged configuration|import provider config): ",
    "Error (?:re)?setting (?:import )?test config: ",
    "Error (?:getting (?:state|init|working dir)|running (?:init|terraform refresh)): ",
    "(?:copying state|removing resource \\S+ from copied state): ",
    "failed to create new working directory: ",
    "ResourceName is required for an import state test",
    "Cannot import state with no specified config",
    "ImportStateVerify(?:: (?:New|Old) resource missing| attributes not equivalent)",
    "Failed state verification, resource with ID ",
    "Unexpected error when running apply on working directory with pause resource: ",
    "(?:un)?expected Terraform CLI version",
    "After applying this test step",
  ].join("|")})`,
);

export interface TestMessage {
  /** Such as `Step 2/3`. */
  step?: string;
  text: string;
  /**
   * Whether this is a known failure message of the library. Any other message is the test's own, and may be logging.
   */
  isFailure: boolean;
}

/** Reads the first line of a message that a test printed. */
export function testMessageIn(line: string): TestMessage | undefined {
  const location = line.includes(".go:") ? TEST_LOCATION.exec(line)?.[0] : undefined;
  if (!location && !line.includes("Step ") && !line.includes("ImportStateVerify ")) return undefined;
  const text = line.slice(location?.length).trim();
  const found = TEST_STEP_FAILURE.exec(text);
  const [, step, rest = ""] = found ?? [];
  // Pasted text may lack the location or have other text there. Then require a step count, as in `Step 2/3`.
  if (step && (location ? found?.index === 0 : step.includes("/"))) return { step, text: rest, isFailure: true };
  const isFailure = OUTSIDE_STEPS.test(text);
  return isFailure || location ? { text, isFailure } : undefined;
}
