// Runs the real CLIs with their built-in provider, which needs no server or terminal.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { JSON_WITHHELD_NOTICE } from "../../src/live/json-gate.js";
import { shell, sideBySide } from "../support/process.js";
import { sample } from "../support/samples.js";
import { CLI } from "../support/scan.js";
import { CLIS, toolsEnv } from "./support/workspace.js";

const SECRET = "made-up-password-5d1c";
const PASSPHRASE = "made-up 'passphrase' 9b7e";
const CONFIGURATION = `
variable "word" {
  default   = "${SECRET}"
  sensitive = true
}

resource "terraform_data" "kept" {
  count            = 3
  triggers_replace = var.word
  provisioner "local-exec" {
    command = "sleep 1"
  }
}

output "word" {
  value     = var.word
  sensitive = true
}
`;
const ENCRYPTION = `
key_provider "pbkdf2" "main" {
  passphrase = var.phrase
}
method "aes_gcm" "main" {
  keys = key_provider.pbkdf2.main
}
state {
  method = method.aes_gcm.main
}
`;
const spawning = sideBySide(test);

/** `sh` runs a script in the folder. In the script, `$scan` runs tflog-scan directly, not through a shell function. */
function inFolder(title, body) {
  spawning(title, async (folder) => {
    const write = (name, text) => writeFileSync(join(folder, name), text);
    const read = (name) => readFileSync(join(folder, name), "utf8");
    const env = { ...toolsEnv(), HOME: folder, TF_INPUT: "0", PHRASE: PASSPHRASE, scan: `${process.execPath} ${CLI}` };
    const sh = (script, more = {}) => shell(script, { cwd: folder, env: { ...env, ...more }, maxBuffer: 2 ** 26 });
    write("main.tf", CONFIGURATION);
    await body({ folder, write, read, sh });
  });
}

const [LOG] = sample("google-nat-fixed").paths;
const CALLS = [LOG, "--help", "--version", "explain", `stats ${LOG}`, `redact ${LOG}`, `diff ${LOG} ${LOG}`, "--formt"];
for (const [index, call] of CALLS.entries()) {
  const cli = CLIS[index % CLIS.length];
  inFolder(`\`${cli} apply | tflog-scan ${call}\` leaves a complete state`, async ({ folder, read, sh }) => {
    const { stderr } = await sh(`{ ${cli} apply -auto-approve; echo $? > code; } | $scan ${call} > /dev/null`);
    assert.equal([read("code"), JSON.parse(read("terraform.tfstate")).resources[0].instances.length], ["0\n", 3]);
    assert.match(stderr, "Apply complete!");
    assert.not(existsSync(join(folder, ".terraform.tfstate.lock.info")));
  });
}

for (const cli of CLIS) {
  inFolder(`\`run\` does not change the output, exit code or folder of a ${cli} plan`, async (lab) => {
    const { folder, read, sh } = lab;
    const plan = `${cli} plan -detailed-exitcode`;
    const { stdout } = await sh(`${plan} > bare; $scan run --save run.log -- ${plan} 2> wrapped > report; echo $?`);
    assert.is(stdout, "2\n");
    assert.match(read("run.log"), '"-out=');
    assert.is(read("wrapped").trimEnd(), read("bare").trimEnd());
    assert.equal(
      readdirSync(folder).filter((name) => !name.startsWith(".terraform.d")),
      ["bare", "main.tf", "report", "run.log", "wrapped"],
    );
  });

  inFolder(`\`run\` does not change the log levels in the TF_LOG_PATH of ${cli}`, async ({ read, sh }) => {
    const levelsIn = (name) =>
      [
        ...new Set(
          read(name)
            .match(/^\S+ \[\w+\]/gm)
            ?.map((at) => at.split(" ")[1]),
        ),
      ].sort();
    for (const level of ["ERROR", "INFO"]) {
      await sh(`TF_LOG_PATH=bare.log ${cli} plan; TF_LOG_PATH=own.log $scan run -- ${cli} plan`, { TF_LOG: level });
      assert.equal(levelsIn("own.log"), levelsIn("bare.log"));
    }
    assert.ok(levelsIn("own.log").includes("[INFO]"));
    const { stderr } = await sh(`TF_LOG_PATH=missing/own.log $scan run -- ${cli} plan`, { TF_LOG: "DEBUG" });
    assert.match(stderr, "missing/own.log cannot be written");
    assert.not.match(stderr, "[DEBUG]");
  });

  inFolder(`plan, state and output JSON from ${cli} is not relayed`, async ({ sh }) => {
    await sh(`${cli} apply -auto-approve && ${cli} plan -out tfplan`);
    for (const command of ["show -json tfplan", "show -json", "state pull", "output -json"]) {
      const { stdout, stderr } = await sh(
        `TF_LOG=DEBUG ${cli} ${command} 2>&1 | tee sent | $scan; grep -c ${SECRET} sent`,
      );
      assert.equal([stderr.includes(JSON_WITHHELD_NOTICE), (stdout + stderr).includes(SECRET)], [true, false], command);
      assert.match(stdout, /^[1-9]\d*\n$/m);
    }
    assert.is((await sh(`$scan run -- ${cli} state pull`)).stderr.trim(), JSON_WITHHELD_NOTICE.trim());
  });

  inFolder(`a loop over \`${cli} state list\` loses no lines`, async ({ sh }) => {
    await sh(`${cli} apply -auto-approve`);
    const { stdout } = await sh(
      `${cli} state list | while read -r name; do $scan stats ${LOG} >&2; echo "$name"; done`,
    );
    assert.is(stdout, "terraform_data.kept[0]\nterraform_data.kept[1]\nterraform_data.kept[2]\n");
  });
}

const PHRASE = 'variable "phrase" {\n sensitive = true\n}\n';
const encrypted = (more = "") => `${PHRASE}terraform {\n encryption {${ENCRYPTION}${more}}\n}\n`;

for (const [where, text, env] of [
  ["a .tofu file", encrypted(), {}],
  ["TF_ENCRYPTION", PHRASE, { TF_ENCRYPTION: ENCRYPTION }],
]) {
  inFolder(`\`run\` saves no plan if ${where} encrypts the state`, async ({ folder, write, read, sh }) => {
    mkdirSync(join(folder, "root"));
    write("root/main.tf", CONFIGURATION);
    write("root/encryption.tofu", text);
    const { stdout, stderr } = await sh('$scan run --save run.log -- tofu -chdir=root plan -var "phrase=$PHRASE"', env);
    assert.match(stdout, "3 planned changes", stderr);
    assert.not.match(read("run.log"), '"-out=');
  });
}

for (const cli of ["tofu", "terragrunt"]) {
  inFolder(
    `an encrypted plan is read with the variables of ${cli}, and is never on disk in plain text`,
    async (lab) => {
      const { folder, write, read, sh } = lab;
      write("encryption.tf", encrypted("plan {\n method = method.aes_gcm.main\n}\n"));
      write("terragrunt.hcl", "");
      // This runs in the middle of the apply, when the plan has been read.
      write("main.tf", CONFIGURATION.replace("sleep 1", "grep -rl 'planned_value[s]' $TMPDIR >> $HOME/found; true"));
      mkdirSync(join(folder, ".temp"));
      // Terragrunt runs `init` by itself.
      const env = { TMPDIR: join(folder, ".temp"), TF_CLI_ARGS_init: `-var "phrase=${PASSPHRASE}"` };
      const planned = await sh(`$scan run -- ${cli} plan -out tfplan -var "phrase=$PHRASE"`, env);
      const applied = await sh(`$scan run -- ${cli} apply tfplan`, { ...env, TF_VAR_phrase: PASSPHRASE });
      assert.match(applied.stderr, "Apply complete!");
      assert.not.match(planned.stderr + applied.stderr, "did not return a plan");
      assert.is(read("found"), "");
    },
  );
}

test.run();
