import { test } from "uvu";
import { testFindings } from "../../support/failures.js";

const FORMATS = {
  pretty: (message) => `00:00:01.000 ERROR  ${message}`,
  "key-value": (message) => `time=2026-01-01T00:00:01Z level=error msg=${message}`,
  json: (message) => `{"time":"2026-01-01T00:00:01Z", "level":"error", "msg":${JSON.stringify(message)}}`,
  bare: (message) => `ERRO[0001] ${message}`,
};
const FAILED_APPLY = "acme_widget.a: Creating...\n╷\n│ Error: no such zone\n╵";
const NO_EXIT_CODE = "Unable to determine underlying exit code, so Terragrunt will exit with error code 1";

for (const [name, format] of Object.entries(FORMATS)) {
  const logOf = (...messages) => `${messages.map(format).join("\n")}\n`;
  testFindings([
    [
      `${name}: each reason in the final list is a finding, but a unit that did not run is not`,
      logOf("Run failed: 3 errors occurred:\n\n* no files in ./a\n\n* no outputs of ./b\n\n* Unit 'c' did not run\n"),
      [{ message: "Terragrunt failed: no files in ./a" }, { message: "Terragrunt failed: no outputs of ./b" }],
    ],
    [
      `${name}: an error on one line is reported`,
      logOf("stat ./terragrunt.hcl: no such file or directory", NO_EXIT_CODE),
      [{ message: "Terragrunt failed: stat ./terragrunt.hcl: no such file or directory" }],
    ],
    [
      `${name}: an error in the configuration is one finding, with its file and line`,
      logOf(
        "Error: Unsupported attribute\n",
        "  on terragrunt.hcl line 5, in locals:",
        "   5:   zone = local.env.zone",
        "This object has no such attribute.\n",
        "terragrunt.hcl:5,10-14: Unsupported attribute; This object has no such attribute.",
        NO_EXIT_CODE,
      ),
      [
        {
          message: "Terragrunt failed: Unsupported attribute",
          details: /^This object has no such attribute\./,
          source: { file: "terragrunt.hcl", line: 5 },
        },
      ],
    ],
    [
      `${name}: a failed hook is one finding, with what it printed`,
      logOf(
        'Hook "lint" (command: ./lint.sh all) exited with non-zero exit code 2:\nthe name is too long',
        "Errors encountered running before_hooks. Not running 'terraform'.",
        'error occurred:\n\n* Failed to execute "./lint.sh all" in .\n  the name is too long\n  exit status 2\n',
      ),
      [{ message: /Hook "lint"/, details: ["the name is too long"] }],
    ],
    [
      `${name}: Terragrunt's report that Terraform failed does not add a second finding`,
      `${FAILED_APPLY}\n${logOf("tofu invocation failed in .", 'error occurred:\n\n* Failed to execute "tofu apply" in .\n  exit status 1\n')}`,
      [{ message: "no such zone" }],
    ],
    [
      `${name}: an error that Terragrunt retries is not a finding`,
      `acme_widget.a: Creating...\n${logOf("Create the bucket returned an error: busy. Retry 1 of 3. Sleeping for 10s and will try again.")}`,
      [],
    ],
  ]);
}

test.run();
