import { test } from "uvu";
import * as assert from "uvu/assert";
import { terseLine } from "../../../src/tui/screens/terse-line.js";

const PLUGIN = "provider.terraform-provider-acme_v1.2.3_x5:";

for (const [title, line, narrow, wide = undefined] of [
  ["Terraform core", "2025-01-01T10:00:01.123+0100 [WARN]  Odd", "10:00:01 W Odd", "10:00:01.123 WARN  Odd"],
  ["Terraform 0.12", "2025/01/01 10:00:01 [TRACE] Walking", "10:00:01 T Walking"],
  [
    "a provider with its own timestamp",
    `2025-01-01T10:00:01.123Z [DEBUG] ${PLUGIN} 2025/01/01 10:00:01 [DEBUG] Creating`,
    "10:00:01 D Creating",
    "10:00:01.123 DEBUG acme: Creating",
  ],
  ["a body keeps its indentation", `2025-01-01T10:00:01.123Z [DEBUG] ${PLUGIN}   "a": 1`, '10:00:01 D   "a": 1'],
  [
    "routine fields are dropped",
    `2025-01-01T10:00:01.123Z [INFO]  ${PLUGIN} Sent: @caller=a.go:1 tf_rpc=Read tf_mux_provider="* s" id=7`,
    "10:00:01 I Sent: tf_rpc=Read id=7",
  ],
  [
    "JSON",
    '{"@caller":"a.go:1","@level":"error","@message":"No \\"x\\"","@timestamp":"2025-01-01T10:00:01.123456Z","id":7}',
    '10:00:01 E No \\"x\\" "id":7',
  ],
  ["Terragrunt", `10:00:01.123 DEBUG  [east] terraform: TF_LOG: ${PLUGIN} Creating`, "10:00:01 D [east] Creating"],
  ["a CI system", "2025-01-01T10:00:02.1234567Z 2025-01-01T10:00:01.123Z [INFO]  Up", "10:00:01 I Up"],
  ["console output is unchanged", "  + port = 22", "  + port = 22"],
]) {
  test(`shortens a log line: ${title}`, () => {
    assert.is(terseLine(line, false).join(""), narrow);
    if (wide) assert.is(terseLine(line, true).join(""), wide);
  });
}

test.run();
