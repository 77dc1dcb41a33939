import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loggingAdviceFor, PROVIDER_LOGGING } from "../../src/detectors/provider-logging.js";
import { ROOT } from "../support/samples.js";

test("docs/reference/providers.md lists the table, row for row", () => {
  const [, section] = /## When `TF_LOG=DEBUG` is not enough\n(.*?)\n## /s.exec(
    readFileSync(join(ROOT, "docs/reference/providers.md"), "utf8"),
  );
  const rows = section
    .split("\n")
    .filter((line) => line.startsWith("|"))
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim().replaceAll("`", "")),
    );
  assert.equal(
    rows.slice(2),
    PROVIDER_LOGGING.map(({ provider, switch: needed, limit }) =>
      needed
        ? [provider, needed.gives, `${needed.variable}=${needed.value}`, needed.risk ? `no: ${needed.risk}` : "yes"]
        : [provider, limit.lacks, `none: it ${limit.text}`, ""],
    ),
  );
});

for (const [provider, lacks, advice, version] of [
  ["auth0", "requests", "logs its requests only with AUTH0_DEBUG=true, which `tflog-scan run` sets"],
  ["oci", "requests", "only with OCI_GO_SDK_DEBUG=v; take care, because Terraform 1.12 and later obeys it too"],
  ["oci", "bodies", /only if OCI_GO_SDK_DEBUG is v/],
  ["auth0", "bodies"],
  ["vault", "bodies", undefined, "3.0.1"],
  ["azapi", "bodies", "never logs request or response bodies", "2.12.0"],
  ["azapi", "bodies", undefined, "2.9.0"],
  ["openstack", "requests", "OS_DEBUG=1", "1.9.0"],
  ["openstack", "requests", undefined, "1.54.1"],
  ["vault", "bodies", /TERRAFORM_VAULT_LOG_BODY=true; take care, because the setting writes every secret/],
  ["helm", "requests", "The helm provider never logs HTTP requests."],
  ["vault", "requests"],
  ["aws", "requests"],
]) {
  test(`${provider} ${version ?? "of any version"} without ${lacks} gets ${advice ? "its own" : "no"} advice`, () => {
    if (advice) assert.match(loggingAdviceFor(provider, lacks, version), advice);
    else assert.is(loggingAdviceFor(provider, lacks, version), undefined);
  });
}

test.run();
