import { test } from "uvu";
import * as assert from "uvu/assert";
import { splitShellWords } from "../../../src/live/run/cli-args.js";
import { PlanCommand } from "../../../src/live/run/plan-command.js";

const planOf = (command, env = {}, saved = undefined) =>
  new PlanCommand({ command: command.split(" "), env }).invocation(saved);

for (const [apply, plan] of [
  ["terraform apply", "terraform plan -input=false"],
  ["tofu -chdir=app apply -auto-approve -json -input=true", "tofu -chdir=app plan -input=false"],
  ["tofu apply -var a=b -var-file=c -exclude d.e", "tofu plan -input=false -var a=b -var-file=c -exclude d.e"],
  ["tofu apply -replace a.b --replace=c.d -refresh=false -lock=false", "tofu plan -input=false -lock=false"],
  ["tofu apply -state=a -state-out b -backup -", "tofu plan -input=false -state=a -state=b"],
  ["tofu apply -destroy -target=a.b", "tofu plan -input=false -destroy -target=a.b"],
  ["tofu apply -refresh-only=false", "tofu plan -input=false -refresh-only=false"],
  ["terraform destroy -auto-approve", "terraform plan -input=false -destroy"],
  ["aws-vault exec apply --json -- terraform apply", "aws-vault exec apply --json -- terraform plan -input=false"],
  ["terragrunt run apply --all", "terragrunt run plan --all -- -input=false"],
  ["terragrunt run destroy -- -var a=b", "terragrunt run plan -- -input=false -destroy -var a=b"],
  ["timeout 1h terraform apply", "timeout 1h terraform plan -input=false"],
  [
    "terragrunt run --all --filter apply --report-file r.json -- apply -auto-approve",
    "terragrunt run --all --filter apply -- plan -input=false",
  ],
])
  test(`\`${apply}\` is followed by \`${plan}\``, () => assert.is(planOf(apply).command.join(" "), plan));

for (const [command, reason, env] of [
  ["terraform plan", "needs `apply`"],
  ["terraform workspace select apply", "needs `apply`"],
  ["./deploy.sh apply", "needs `apply`"],
  ["./deploy.sh terraform apply", "needs `apply`"],
  ["terragrunt exec -- ./deploy.sh apply", "needs `apply`"],
  ["pulumi destroy", "needs `apply`"],
  ["tofu apply", "changed no resources", { TF_CLI_ARGS_apply: "-refresh-only" }],
  ["terraform apply -invoke=action.a.b", "changed no resources"],
  ["tofu apply -var-file /dev/fd/63", "-var-file can be read only once"],
  ["env TF_CLI_ARGS_apply=-destroy tofu apply", "sets TF_CLI_ARGS itself"],
  ["terragrunt run --all --out-dir plans apply", "one unit at a time"],
])
  test(`\`${command}\` cannot be verified`, () => assert.throws(() => planOf(command, env), new RegExp(reason)));

test("flags from the environment stay in the environment, and the user's TF_CLI_ARGS_plan is dropped", () => {
  const { command, env } = planOf("tofu destroy", {
    TF_CLI_ARGS: "-no-color -auto-approve",
    TF_CLI_ARGS_destroy: `-var "a=it's secret" -refresh=false`,
    TF_CLI_ARGS_apply: "-var b=c",
    TF_CLI_ARGS_plan: "-out=theirs",
  });
  assert.equal(
    [command.join(" "), splitShellWords(env.TF_CLI_ARGS), splitShellWords(env.TF_CLI_ARGS_plan)],
    ["tofu plan -input=false -destroy", ["-no-color"], ["-var", "a=it's secret"]],
  );
});

test("a saved plan is replaced by its inputs, which the apply's own flags override", () => {
  const { command } = planOf("terraform apply -var token=t saved", {}, { path: "saved", flags: ["-var-file=ours"] });
  assert.is(command.join(" "), "terraform plan -input=false -var-file=ours -var token=t");
});

test.run();
