// `run --verify` with the real programs and their built-in provider.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { shell, sideBySide, start } from "../support/process.js";
import { CLIS, toolsEnv } from "./support/workspace.js";

const SECRET = "made-up-password-5d1c";
const EMPTY = "tflog-scan: the plan after the apply is empty.\n";
const CONFIGURATION = `
variable "word" {
  sensitive = true
}

resource "terraform_data" "first" {
  triggers_replace = sensitive(sha256(var.word))
}

resource "terraform_data" "second" {}
`;
const ENCRYPTION = `
terraform {
  encryption {
    key_provider "pbkdf2" "main" {
      passphrase = var.word
    }
    method "aes_gcm" "main" {
      keys = key_provider.pbkdf2.main
    }
    state {
      method = method.aes_gcm.main
    }
    plan {
      method = method.aes_gcm.main
    }
  }
}
`;
const spawning = sideBySide(test);

/** `verify` runs a script, in which `verify COMMAND` means `run --verify -- COMMAND`, and returns all its output. */
function inFolder(title, body) {
  spawning(title, async (folder) => {
    const write = (name, text) => writeFileSync(join(folder, name), text);
    mkdirSync(join(folder, "temp"));
    const options = { cwd: folder, env: { ...toolsEnv(), HOME: folder, TMPDIR: join(folder, "temp"), SECRET } };
    const verify = async (script) => {
      const defined = `verify() { tflog-scan run --verify --save "$HOME/run.log" -- "$@" 2>&1; echo "exit $?"; }`;
      return (await shell(`${defined}\n${script}`, options)).stdout;
    };
    write("main.tf", CONFIGURATION);
    await body({ folder, options, write, verify, log: () => readFileSync(join(folder, "run.log"), "utf8") });
    assert.equal(readdirSync(join(folder, "temp")), []);
  });
}

function assertEmpty(printed) {
  assert.ok(printed.includes(EMPTY) && printed.endsWith("exit 0\n"), printed);
  assert.not.match(printed, "No changes.");
}

for (const cli of [...CLIS, "terragrunt"]) {
  const prepare = cli === "terragrunt" ? `echo 'inputs = { word = "an input" }' > terragrunt.hcl;` : "";
  // Paths are absolute, because Terragrunt resolves a relative path from its cache.
  for (const [title, script] of [
    ["-var and -target", `verify ${cli} apply -auto-approve -var word=a -target terraform_data.first`],
    ["-var-file", `echo 'word = "a"' > a.tfvars; verify ${cli} apply -auto-approve -var-file="$PWD/a.tfvars"`],
    [
      "TF_CLI_ARGS_apply, ignoring -replace and TF_CLI_ARGS_plan",
      `export TF_CLI_ARGS_apply="-auto-approve -var 'word=a b' -replace=terraform_data.first" TF_CLI_ARGS_plan=-destroy
       verify ${cli} apply -replace terraform_data.second`,
    ],
    ["the destroy command", `export TF_VAR_word=a; ${cli} apply -auto-approve; verify ${cli} destroy -auto-approve`],
    [
      "a saved destroy plan",
      `${cli} apply -auto-approve -var word=a; ${cli} plan -destroy -var word=a -out="$PWD/p"; verify ${cli} apply "$PWD/p"`,
    ],
  ])
    inFolder(`${cli}: the verification plan matches an apply with ${title}`, async ({ verify }) =>
      assertEmpty(await verify(prepare + script)),
    );

  inFolder(`${cli}: a targeted saved plan's variables are reused, and never shown`, async ({ verify, write, log }) => {
    write("terraform.tfvars", 'word = "outranked by the flag"');
    const plan = `${cli} plan -var "word=$SECRET"' \${"%{' -target terraform_data.first -out="$PWD/p" > /dev/null`;
    const printed = await verify(`${prepare} ${plan}; verify ${cli} apply "$PWD/p"`);
    assertEmpty(printed);
    assert.not.match(printed + log(), SECRET);
  });
}

for (const cli of CLIS) {
  inFolder(`${cli}: the verification plan reuses -chdir, and reads the state from -state-out`, async ({ verify }) => {
    assertEmpty(await verify(`cd /; verify ${cli} -chdir="$HOME" apply -auto-approve -var word=a -state-out=other`));
  });

  inFolder(`${cli}: an apply with -json or with no changes, and its plan, count as two runs`, async ({ verify }) => {
    const apply = `verify ${cli} apply -auto-approve -var word=a`;
    assert.match(await verify(`${apply} -json`), /\b2 runs.*\b2 changed resources/s);
    assert.match(await verify(apply), /\b2 runs/);
  });

  inFolder(`${cli}: a variable typed at a prompt is not asked for again`, async ({ options }) => {
    const running = start(["run", "--verify", "--", cli, "apply", "-auto-approve"], options);
    await running.sees("stderr", "Enter a value:");
    await running.write("typed\n");
    assert.is(await running.exit, 0);
    assert.match(running.stderr, /Apply complete!.*not verified: a variable that was typed at a prompt/s);
    assert.is(running.stderr.split("Enter a value:").length, 2);
  });

  inFolder(`${cli}: a failed verification plan is reported, but not as a finding`, async ({ verify, write, log }) => {
    write("flag", "");
    const provisioner = 'provisioner "local-exec" {\n command = "rm flag"\n }';
    write("more.tf", `resource "terraform_data" "third" {\n input = file("flag")\n ${provisioner}\n}`);
    const printed = await verify(`verify ${cli} apply -auto-approve -var word=a`);
    assert.match(
      printed,
      `the apply succeeded, but \`${cli} plan\` then failed with exit code 1: Invalid function arg`,
    );
    assert.ok(printed.endsWith("exit 0\n"), printed);
    assert.not.match(log(), "Invalid function");
  });
}

inFolder(
  "an encrypted plan's variables are reused, and no plan is written in plain text",
  async ({ verify, write, log }) => {
    write("encryption.tf", ENCRYPTION);
    const printed = await verify(`export TF_VAR_word=$SECRET; tofu plan -out=p > /dev/null; verify tofu apply p`);
    assertEmpty(printed);
    assert.not.match(printed + log(), new RegExp(`${SECRET}|-out=`));
  },
);

inFolder(
  "all Terragrunt units are planned, unless the user declines Terragrunt's prompt",
  async ({ verify, write, folder }) => {
    for (const unit of ["one", "two"]) {
      mkdirSync(join(folder, "units", unit), { recursive: true });
      write(`units/${unit}/main.tf`, CONFIGURATION);
      write(`units/${unit}/terragrunt.hcl`, `inputs = { word = "${unit}" }`);
    }
    assert.not.match(await verify("cd units; echo n | verify terragrunt run --all apply"), "verifying");
    assert.not.ok(existsSync(join(folder, "units/one/terraform.tfstate")));
    const printed = await verify("cd units; echo y | verify terragrunt run --all apply");
    assertEmpty(printed);
    assert.match(printed, "4 changed resources");
  },
);

test.run();
