import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { setUp } from "../../../src/live/run/setup.js";

const setupOf = (command, env = {}) => setUp(command.split(" "), env, "/private");

test("raises the log's level, and never lowers it", () => {
  const levels = (given) => {
    const { env } = setupOf("tofu", given);
    return [env.TF_LOG, env.TF_LOG_PROVIDER, env.TF_LOG_PROVIDER_AWS];
  };
  assert.equal(levels({ TF_LOG: "warn", TF_LOG_PROVIDER: "off", TF_LOG_PROVIDER_AWS: "INFO" }), [
    "DEBUG",
    undefined,
    undefined,
  ]);
  assert.equal(levels({ TF_LOG: "trace", TF_LOG_PROVIDER: "JSON", TF_LOG_PROVIDER_AWS: "debug" }), [
    "trace",
    "JSON",
    "debug",
  ]);
});

test("turns on the providers' safe debug switches, and leaves the risky ones off", () => {
  const { env } = setupOf("tofu", { TF_LOG_PROVIDER_LINODE_REQUESTS: "off" });
  assert.equal([env.AUTH0_DEBUG, env.TF_LOG_PROVIDER_LINODE_REQUESTS], ["true", "DEBUG"]);
  for (const name of ["TERRAFORM_VAULT_LOG_BODY", "DEBUG", "OCI_GO_SDK_DEBUG", "OS_DEBUG"])
    assert.is(env[name], undefined, name);
});

const OWN = join(tmpdir(), "own.log");
for (const [given, level, writer] of [
  [{ TF_LOG: "debug" }, "debug", "the command"],
  [{ TF_LOG: "JSON", TF_LOG_PROVIDER: "trace" }, "JSON", "the command"],
  [{ TF_LOG: "ERROR" }, "DEBUG", "tflog-scan"],
  [{}, "DEBUG", "tflog-scan"],
  [{ TF_LOG_CORE: "trace" }, "TRACE", "tflog-scan"],
  [{ TF_LOG_CORE: "json" }, "JSON", "tflog-scan"],
  [{ TF_LOG: "DEBUG", TF_LOG_PROVIDER_AWS: "INFO" }, "DEBUG", "tflog-scan"],
  [{ TF_LOG: "DEBUG", TF_LOG_PATH: "/dev/null" }, "DEBUG", "tflog-scan"],
  [{ TF_LOG: "DEBUG", TF_LOG_PATH: join(OWN, "no/such/folder.log") }, "DEBUG", "tflog-scan"],
]) {
  test(`with ${JSON.stringify(given)}, the user's log is written by ${writer}, and no debug switch is set`, () => {
    const path = given.TF_LOG_PATH ?? OWN;
    const { env, copyPath } = setupOf("tofu", { TF_LOG_PATH: path, ...given });
    assert.equal(
      [env.TF_LOG_PATH, copyPath],
      writer === "tflog-scan" ? ["/private/debug.log", path] : [path, undefined],
    );
    assert.equal([env.TF_LOG, env.AUTH0_DEBUG], [level, undefined]);
  });
}

test("a TF_LOG_PATH that points to the console is replaced by the private file", () => {
  const { log, copyPath } = setupOf("tofu", { TF_LOG: "DEBUG", TF_LOG_PATH: "/dev/stderr" });
  assert.equal([log.path, copyPath], ["/private/debug.log", undefined]);
});

for (const [command, env] of [
  ["terragrunt apply --log-custom-format %msg"],
  ["terragrunt apply", { TG_LOG_CUSTOM_FORMAT: "%level %msg" }],
  ["terragrunt apply", { TERRAGRUNT_LOG_FORMAT: "bare" }],
  ["terragrunt apply --log-format=unheard-of", { TG_LOG_FORMAT: "json" }],
  ["terragrunt apply --terragrunt-log-disable"],
  ["terragrunt --tf-forward-stdout apply"],
  ["terragrunt apply --log-level fatal"],
]) {
  test(`keeps the log out of the console of \`${command}\` with ${JSON.stringify(env ?? {})}`, () => {
    const setup = setupOf(command, env);
    assert.equal(
      [setup.env.TF_LOG_PATH, setup.env.TG_LOG_LEVEL, setup.command.join(" ")],
      ["/private/debug.log", undefined, command],
    );
  });
}

for (const [given, env, started, level, added] of [
  ["apply", {}, "apply", "debug", ["DEBUG"]],
  ["apply --log-format key-value", { TG_LOG_DISABLE: "false" }, "apply --log-format key-value", "debug", ["DEBUG"]],
  ["apply --log-level info", { TG_LOG_LEVEL: "debug" }, "apply --log-level debug", "debug", ["DEBUG"]],
  ["--terragrunt-log-level=warn apply", {}, "--terragrunt-log-level=debug apply", "debug", ["INFO", "DEBUG"]],
  ["apply", { TF_LOG: "TRACE" }, "apply", "trace", ["DEBUG", "TRACE"]],
  ["apply --log-level trace", {}, "apply --log-level trace", undefined, []],
]) {
  test(`makes \`terragrunt ${given}\` print the whole log, with ${JSON.stringify(env)}`, () => {
    const setup = setupOf(`terragrunt ${given}`, env);
    assert.equal(
      [setup.command.slice(1).join(" "), setup.env.TG_LOG_LEVEL, setup.addedLevels, setup.log],
      [started, level, added, undefined],
    );
  });
}

test.run();
