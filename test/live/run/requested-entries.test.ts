import { test } from "uvu";
import * as assert from "uvu/assert";
import { RequestedEntries } from "../../../src/live/run/requested-entries.js";

const TIME = "2026-01-01T00:00:00.000Z";
const AWS = "provider.terraform-provider-aws_v6.0.0_x5";
const TEXT = {
  coreDebug: `${TIME} [DEBUG] Building and walking apply graph`,
  coreWarning: `${TIME} [WARN]  Provider "a" produced an invalid plan\n    - .name: planned value`,
  coreError: `${TIME} [ERROR] vertex "a.b" error: refused`,
  dump: `${TIME} [DEBUG] ${AWS}: HTTP Request Sent:\n  http.request.body=\n  | a\n[ERROR] a line of the body`,
  otherDump: `${TIME} [DEBUG] provider.terraform-provider-awscc_v1.0.0: HTTP Request Sent`,
  dumpAtInfo: `${TIME} [INFO]  provider.terraform-provider-google: 2026/01/01 00:00:00 [DEBUG] Request:\nPOST /a`,
  info: `${TIME} [INFO]  ${AWS}: Retrieved credentials, for [DEBUG] see the guide`,
  printed: `${TIME} [WARN]  unexpected data: registry.terraform.io/a/b:stderr="POST /a"`,
  providerError: `${TIME} [ERROR] ${AWS}: Response contains error diagnostic`,
};

const record = (level, module, more = {}) =>
  JSON.stringify({ "@level": level, "@message": "text", "@module": module, ...more });
const RECORDS = {
  core: record("trace"),
  backend: record("debug", "backend-s3"),
  dump: record("debug", "aws.aws-base", { tf_provider_addr: "registry.terraform.io/hashicorp/aws" }),
  otherDump: record("debug", "provider.terraform-provider-google_v6.0.0"),
  providerError: record("error", "sdk.proto"),
};

for (const [log, env, kept] of [
  [TEXT, {}, ""],
  [TEXT, { TF_LOG: "off" }, ""],
  [TEXT, { TF_LOG: "error", TF_LOG_CORE: "DEBUG" }, "coreError providerError"],
  [TEXT, { TF_LOG: "WARN" }, "coreWarning coreError providerError"],
  [TEXT, { TF_LOG: "INFO" }, "coreWarning coreError info providerError"],
  [TEXT, { TF_LOG_CORE: "DEBUG" }, "coreDebug coreWarning coreError"],
  [TEXT, { TF_LOG_PROVIDER: "DEBUG" }, "dump otherDump dumpAtInfo info providerError"],
  [TEXT, { TF_LOG: "DEBUG", TF_LOG_PROVIDER: "ERROR" }, "coreDebug coreWarning coreError providerError"],
  [TEXT, { TF_LOG_PROVIDER: "DEBUG", TF_LOG_PROVIDER_AWS: "INFO" }, "otherDump dumpAtInfo info providerError"],
  [TEXT, { TF_LOG: "1" }, Object.keys(TEXT).join(" ")],
  [RECORDS, { TF_LOG: "JSON", TF_LOG_PROVIDER: "ERROR" }, "core backend providerError"],
  [RECORDS, { TF_LOG: "JSON", TF_LOG_PROVIDER_AWS: "WARN" }, "core backend otherDump providerError"],
]) {
  test(`${JSON.stringify(env)} keeps these entries: ${kept || "none"}`, () => {
    const entries = new RequestedEntries(env);
    const lines = Object.values(log).flatMap((entry) => entry.split("\n"));
    assert.equal(
      lines.filter((line) => entries.includes(line)),
      (kept.match(/\w+/g) ?? []).flatMap((name) => log[name].split("\n")),
    );
  });
}

test.run();
