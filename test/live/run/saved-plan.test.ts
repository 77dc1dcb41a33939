import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { appliedPlanOf, asIfUnsaved, writtenPlanOf } from "../../../src/live/run/saved-plan.js";

const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
test.after(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "named"), "");
writeFileSync(join(folder, "zipped"), "PK");
for (const type of ["s3", "remote", "cloud"]) {
  mkdirSync(join(folder, type));
  writeFileSync(join(folder, type, "terraform.tfstate"), JSON.stringify({ backend: { type } }));
}

const wordsOf = (command) => command.replace("HERE", `-chdir=${folder}`).split(" ");

for (const [command, show] of [
  ["tofu HERE apply -no-color named", "tofu HERE show -json named"],
  ["aws-vault exec dev -- terraform HERE apply named", "aws-vault exec dev -- terraform HERE show -json named"],
  ["./deploy.sh HERE apply zipped", "./deploy.sh HERE show -json zipped"],
  ["./deploy.sh HERE apply named"],
  ["tofu HERE apply"],
  ["tofu HERE apply missing"],
  ["tofu HERE apply -var-file named"],
  ["tofu HERE apply -var a=b"],
  ["tofu HERE plan -out named"],
  ["terragrunt apply cached", "terragrunt show -json cached"],
  ["terragrunt run --working-dir app -- apply cached", "terragrunt run --working-dir app -- show -json cached"],
  [
    "terragrunt apply -lock=false cached --working-dir app --log-level info",
    "terragrunt show -json cached --working-dir app",
  ],
  ["terragrunt apply --working-dir app -target a.b"],
]) {
  test(`\`${command}\` applies ${show ? "a" : "no"} saved plan`, () => {
    assert.equal(appliedPlanOf(wordsOf(command), {})?.show, show && wordsOf(show));
  });
}

for (const [given, env, path, started = given] of [
  ["terraform HERE plan -var a=b", {}, "ours", "terraform HERE plan -out=ours -var a=b"],
  ["tofu HERE plan", { TF_DATA_DIR: "s3" }, "ours", "tofu HERE plan -out=ours"],
  ["tofu HERE plan", { TF_DATA_DIR: "remote" }],
  ["tofu HERE plan", { TF_DATA_DIR: "cloud" }],
  ["tofu HERE plan -out theirs", {}, "theirs"],
  ["tofu HERE plan --out=theirs", {}, "theirs"],
  ["tofu HERE plan", { TF_CLI_ARGS_plan: "-lock=false -out='their plan'" }, "their plan"],
  ["tofu HERE plan", { TF_CLI_ARGS_plan: "-out=specific", TF_CLI_ARGS: "-out general" }, "general"],
  ["tofu HERE plan", { TF_ENCRYPTION: "state { method = method.aes_gcm.main }" }],
  ["tofu HERE plan", { TF_ENCRYPTION: " " }, "ours", "tofu HERE plan -out=ours"],
  ["tofu HERE plan -out theirs", { TF_ENCRYPTION: "state { method = method.aes_gcm.main }" }, "theirs"],
  ["tofu HERE workspace select plan", {}],
  ["./deploy.sh plan", {}],
  ["./deploy.sh plan -out theirs", {}],
  ["terragrunt plan", {}],
  ["terragrunt plan -out theirs", {}, "theirs"],
]) {
  test(`\`${given}\` with ${JSON.stringify(env)} has the plan file: ${path ?? "none"}`, () => {
    const command = wordsOf(given);
    assert.equal([writtenPlanOf(command, env, "ours")?.path, command], [path, wordsOf(started)]);
  });
}

const ENCRYPTION = 'terraform {\n encryption {\n  method "aes_gcm" "main" { keys = var.keys }\n }\n}';
for (const [index, [name, text, isEncrypted]] of [
  ["main.tf", ENCRYPTION, true],
  ["main.tofu", ENCRYPTION.replaceAll('"', ""), true],
  ["main.tf.json", '{"terraform": {"encryption": {}}}', true],
  ["main.tofu.json", '[{"terraform": [{"backend": {}}, {"encryption": {}}]}]', true],
  ["broken.tf.json", '{"terraform": {"encryption": ', true],
  ["main.tf", 'resource "a" "b" {\n encryption {\n  method = "kms"\n }\n dynamic "method" {}\n}', false],
  ["main.tf.json", '{"terraform": {}, "resource": {"a": {"b": {"encryption": {}}}}}', false],
  ["main.tf.bak", ENCRYPTION, false],
].entries()) {
  test(`${isEncrypted ? "no" : "an"} -out is added if ${name} contains ${JSON.stringify(text)}`, () => {
    const root = join(folder, `root-${index}`);
    mkdirSync(root);
    writeFileSync(join(root, name), text);
    const command = ["tofu", `-chdir=${root}`, "plan"];
    writtenPlanOf(command, {}, "ours");
    assert.equal(command.slice(3), isEncrypted ? [] : ["-out=ours"]);
  });
}

test("`show` gets the variables from the command and the environment, except a -var-file that is a pipe", () => {
  const env = { TF_CLI_ARGS_apply: `-var 'a=b c' -lock=false -var="d=\\"e\\""`, TF_CLI_ARGS_plan: "-var f=g" };
  const command = wordsOf("tofu HERE apply -var-file named -var-file=/dev/fd/63 --var=h=i zipped");
  assert.equal(appliedPlanOf(command, env).variables, ["-var=a=b c", '-var=d="e"', "-var-file=named", "-var=h=i"]);
});

test("the console output does not mention the temporary plan file", () => {
  const saved =
    'Saved the plan to:\n/long/tfplan\n\nTo perform exactly these actions, run the following command to apply:\n    tofu apply\n    "/long/tfplan"\n';
  assert.match(
    asIfUnsaved(`Plan: 1 to add.\n\n${saved}`),
    /^Plan: 1 to add.\n\nNote: You didn't use the -out option.*\n.*"tofu apply" now.\n$/,
  );
});

test.run();
